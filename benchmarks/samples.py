"""One random weighted network, written in every format."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openpyxl
import scipy.io
from scipy import sparse


@dataclass(frozen=True)
class Sample:
    """Rows (i, j, weight) with i < j, without repeats and in no order."""

    n_nodes: int
    rows: list[tuple[int, int, float]]

    @classmethod
    def random(cls, n_nodes: int, n_edges: int) -> "Sample":
        random = np.random.default_rng(0)
        pairs = np.sort(random.integers(n_nodes, size=(2 * n_edges, 2)))
        keys = np.unique(pairs[pairs[:, 0] < pairs[:, 1]] @ [n_nodes, 1])
        first, second = np.divmod(random.permutation(keys)[:n_edges], n_nodes)
        weights = random.uniform(0.1, 1, n_edges).round(4)
        return cls(n_nodes, [*zip(first.tolist(), second.tolist(), weights.tolist(), strict=True)])

    def nodes(self, line: str, first: int = 0) -> str:
        return "".join(line.format(i + first, "abc"[i % 3]) for i in range(self.n_nodes))

    def edges(self, line: str, first: int = 0) -> str:
        return "".join(line.format(i + first, j + first, weight) for i, j, weight in self.rows)

    def matrix(self) -> sparse.csr_array:
        first, second, weights = zip(*self.rows, strict=True)
        upper = sparse.csr_array((weights, (first, second)), (self.n_nodes,) * 2)
        return upper + upper.T


def _text(make: Callable[[Sample], Iterable[str]]) -> Callable[[Sample, Path], object]:
    return lambda sample, path: path.write_text("".join(make(sample)))


def _graphml(sample: Sample) -> Iterable[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield '<key id="d0" for="node" attr.name="team" attr.type="string"/>\n'
    yield '<key id="d1" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield '<graph edgedefault="undirected">\n'
    yield sample.nodes('  <node id="n{}">\n    <data key="d0">{}</data>\n  </node>\n')
    yield sample.edges(
        '  <edge source="n{}" target="n{}">\n    <data key="d1">{}</data>\n  </edge>\n'
    )
    yield "</graph>\n</graphml>\n"


def _gexf(sample: Sample) -> Iterable[str]:
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph defaultedgetype="undirected">\n<nodes>\n'
    yield sample.nodes('  <node id="{0}" label="v{0}"/>\n')
    yield "</nodes>\n<edges>\n"
    yield sample.edges('  <edge source="{}" target="{}" weight="{}"/>\n')
    yield "</edges>\n</graph>\n</gexf>\n"


def _gml(sample: Sample) -> Iterable[str]:
    yield "graph [\n"
    yield sample.nodes('  node [\n    id {0}\n    label "v{0}"\n    team "{1}"\n  ]\n')
    yield sample.edges("  edge [\n    source {}\n    target {}\n    weight {}\n  ]\n")
    yield "]\n"


def _pajek(sample: Sample) -> Iterable[str]:
    yield f"*Vertices {sample.n_nodes}\n" + sample.nodes('{0} "v{0}"\n', 1)
    yield "*Edges\n" + sample.edges("{} {} {}\n", 1)


def _dl(sample: Sample) -> Iterable[str]:
    yield f"DL n={sample.n_nodes}\nformat = edgelist1\ndata:\n" + sample.edges("{} {} {}\n", 1)


def _json(sample: Sample) -> Iterable[str]:
    nodes = [{"id": i, "team": "abc"[i % 3]} for i in range(sample.n_nodes)]
    links = [
        {"id": number, "source": i, "target": j, "weight": weight}
        for number, (i, j, weight) in enumerate(sample.rows)
    ]
    yield json.dumps({"directed": False, "multigraph": False, "nodes": nodes, "links": links})


def _matrix_market(sample: Sample) -> Iterable[str]:
    yield "%%MatrixMarket matrix coordinate real symmetric\n"
    yield f"{sample.n_nodes} {sample.n_nodes} {len(sample.rows)}\n"
    yield sample.edges("{1} {0} {2}\n", 1)


def _csv_matrix(sample: Sample) -> Iterable[str]:
    for row in sample.matrix().toarray():
        yield ",".join([f"{cell}" if cell else "0" for cell in row.tolist()]) + "\n"


def _excel(sample: Sample, path: Path) -> None:
    """openpyxl's workbook around a sheet written as text, which is much quicker."""
    frame = io.BytesIO()
    openpyxl.Workbook().save(frame)
    head = "".join(
        f'<c r="{column}1" t="inlineStr"><is><t>{name}</t></is></c>'
        for column, name in zip("ABC", ("source", "target", "weight"), strict=True)
    )
    body = "".join(
        f'<row r="{r}"><c r="A{r}"><v>{i}</v></c><c r="B{r}"><v>{j}</v></c>'
        f'<c r="C{r}"><v>{weight}</v></c></row>'
        for r, (i, j, weight) in enumerate(sample.rows, 2)
    )
    sheet = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<sheetData><row r="1">{head}</row>{body}</sheetData></worksheet>'
    )
    with zipfile.ZipFile(frame) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, sheet if "worksheets/" in name else old.read(name), compresslevel=1)


WRITERS: dict[str, Callable[[Sample, Path], object]] = {
    "edges.txt": _text(lambda sample: [sample.edges("{} {} {}\n")]),
    "edges.csv": _text(lambda sample: ['"from","to","weight"\n', sample.edges('"v{}","v{}",{}\n')]),
    "edges.sif": _text(lambda sample: [sample.edges("v{} pp v{}\n")]),
    "edges.xlsx": _excel,
    "graph.graphml": _text(_graphml),
    "graph.gexf": _text(_gexf),
    "graph.gml": _text(_gml),
    "graph.net": _text(_pajek),
    "graph.dl": _text(_dl),
    "graph.json": _text(_json),
    "sparse.mtx": _text(_matrix_market),
    "sparse.npz": lambda sample, path: sparse.save_npz(path, sample.matrix()),
    "sparse.mat": lambda sample, path: scipy.io.savemat(path, {"A": sample.matrix()}),
    "dense.csv": _text(_csv_matrix),
    "dense.npy": lambda sample, path: np.save(path, sample.matrix().toarray()),
}
