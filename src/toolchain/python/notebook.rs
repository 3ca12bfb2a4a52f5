//! Jupyter's notebooks, of which only the code cells matter.

use serde::Deserialize;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<Text>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source, which is a string or a list of them")]
enum Text {
    Whole(String),
    Lines(Vec<String>),
}

pub(super) fn is_notebook(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ipynb"))
}

/// The text of each code cell, of which there is at least one. The error is for the user.
pub(super) fn code_cells(content: &[u8]) -> Result<Vec<String>, String> {
    let notebook: Notebook = serde_json::from_slice(content)
        .map_err(|error| format!("this is not a notebook in Jupyter's format 4: {error}"))?;
    let language = notebook.metadata["kernelspec"]["language"].as_str().unwrap_or("python");
    if !language.to_lowercase().starts_with("python") {
        return Err(format!("the notebook is in {language:?}, and only those in Python can be run"));
    }
    let code = notebook.cells.into_iter().filter(|cell| cell.cell_type == "code");
    let cells: Vec<_> = code
        .map(|cell| match cell.source {
            Some(Text::Whole(text)) => text,
            Some(Text::Lines(lines)) => lines.concat(),
            None => String::new(),
        })
        .collect();
    if cells.is_empty() { Err("the notebook has no code cell".into()) } else { Ok(cells) }
}
