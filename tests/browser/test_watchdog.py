from benchmarks.dashboard import settle

# What dropped output leaves: the mark of a running job, with no poll. A run of the page clears it.
STRAND = """() => {
    const app = document.querySelector(".stApp"), mark = document.createElement("div");
    mark.className = "st-key-occam-running-stranded";
    app.append(mark);
    const states = { attributeFilter: ["data-test-script-state"] };
    new MutationObserver(() => mark.remove()).observe(app, states);
}"""


def test_a_page_left_waiting_on_a_job_runs_again_by_itself(visit):
    page = visit()
    settle(page)
    page.evaluate(STRAND)
    assert page.locator(".st-key-occam-running-stranded").count() == 1
    page.locator(".st-key-occam-running-stranded").wait_for(state="detached", timeout=60_000)
