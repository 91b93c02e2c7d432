"""Results become Plotly figures."""
