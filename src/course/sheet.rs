//! A CSV file as a platform has written it, or as a spreadsheet has saved it again.

use crate::model::error::{Error, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pub rows: Vec<Vec<String>>,
    /// Spreadsheets need the mark to take a file for UTF-8.
    has_mark: bool,
    has_crlf: bool,
}

impl Sheet {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(Error::Input("the gradebook is a spreadsheet's own file: save it as CSV".into()));
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        // Excel takes this first line for the choice of a delimiter.
        let text =
            text.strip_prefix("sep=").and_then(|rest| Some(rest.split_once('\n')?.1)).unwrap_or(&text).trim_start();
        let reader = |delimiter| {
            csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .from_reader(text.as_bytes())
        };
        let columns = |&delimiter: &u8| {
            reader(delimiter).records().next().and_then(|header| header.ok()).map_or(0, |it| it.len())
        };
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(columns).unwrap_or(b',');
        let rows = reader(delimiter).into_records().map(|row| row.map(|row| row.iter().map(str::to_owned).collect()));
        let rows = rows
            .collect::<Result<_, _>>()
            .map_err(|error| Error::Input(format!("the gradebook is not CSV: {error}")))?;
        Ok(Sheet { rows, has_mark: bytes.starts_with(BYTE_ORDER_MARK.as_bytes()), has_crlf: text.contains("\r\n") })
    }

    /// Without the spaces around it. It is empty past the end of a row.
    pub(super) fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", |cell| cell.trim())
    }

    pub(super) fn titles(&self) -> impl Iterator<Item = (usize, &str)> {
        self.rows.first().into_iter().flatten().map(|title| title.trim()).enumerate()
    }

    /// The first column that has one of these titles, in any case.
    pub(super) fn column(&self, titles: &[&str]) -> Option<usize> {
        self.titles()
            .find(|(_, own)| titles.iter().any(|title| title.to_lowercase() == own.to_lowercase()))
            .map(|(index, _)| index)
    }

    /// The last point or comma starts the decimals, as both platforms read it.
    pub(super) fn number(&self, row: usize, column: usize) -> Option<f64> {
        let cell = self.cell(row, column);
        let (whole, decimals) = cell.rsplit_once(['.', ',']).unwrap_or((cell, ""));
        format!("{}.{decimals}", whole.replace(['.', ','], "")).parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// In UTF-8 and with commas, which is what both platforms import by default.
    pub(super) fn to_csv(&self) -> String {
        let terminator = if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let mut writer = csv::WriterBuilder::new().flexible(true).terminator(terminator).from_writer(Vec::from(start));
        self.rows.iter().for_each(|row| writer.write_record(row).expect("writing to memory cannot fail"));
        String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
    }
}
