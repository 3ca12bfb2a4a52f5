//! Measurements as CSV: a row for each program, and a file for each processor.

use super::{Calibration, Sample};
use crate::model::error::{Error, Result};
use crate::model::files::read_at_most;
use crate::model::text::{decode, printable};
use crate::model::units::Bytes;
use crate::render::table::{Cell, Table};
use crate::sandbox::{Amounts, Work};
use csv::{ReaderBuilder, StringRecord, Trim};
use std::path::Path;
use std::str::FromStr;

const MAX_FILE: Bytes = Bytes::mib(16);
/// A column for each kind of work follows these.
const COLUMNS: [&str; 8] =
    ["problem", "program", "input", "language", "native_ns", "v1_real_ns", "v2_real_ns", "v1_fuel"];

impl Calibration {
    /// The measurements, as [`Calibration::read`] takes them.
    pub fn csv(&self) -> String {
        let mut table = Table::new(COLUMNS.into_iter().chain(Work::ALL.iter().map(|work| work.name())));
        for sample in &self.samples {
            let texts = [&sample.problem, &sample.program, &sample.input, sample.language.name()].map(Cell::text);
            let times = [sample.native_ns, sample.v1_real_ns, sample.v2_real_ns, sample.v1_fuel];
            let figures = times.into_iter().chain(Work::ALL.iter().map(|&work| sample.work[work]));
            table.push(texts.into_iter().chain(figures.map(|figure| Cell::figure(Some(figure)))));
        }
        table.csv()
    }

    /// Reads the measurements of one processor, which is called as the file is.
    pub fn read(path: &Path) -> Result<Self> {
        let refusal = |cause: String| Error::Input(printable(&format!("{}: {cause}", path.display())));
        let text = decode(&read_at_most(path, MAX_FILE)?);
        let mut reader = ReaderBuilder::new().trim(Trim::All).flexible(true).from_reader(text.as_bytes());
        let header = reader.headers().map_err(|error| refusal(error.to_string()))?.clone();
        let processor = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut samples = Vec::new();
        for cells in reader.into_records() {
            let cells = cells.map_err(|error| refusal(error.to_string()))?;
            if cells.iter().any(|cell| !cell.is_empty()) {
                samples.push(Row { header: &header, cells }.sample(&processor).map_err(refusal)?);
            }
        }
        if samples.is_empty() {
            return Err(refusal("it holds no measurements".into()));
        }
        Ok(Calibration { samples })
    }
}

struct Row<'a> {
    header: &'a StringRecord,
    cells: StringRecord,
}

impl Row<'_> {
    fn sample(&self, processor: &str) -> Result<Sample, String> {
        let [problem, program, input, language, native_ns, v1_real_ns, v2_real_ns, v1_fuel] = COLUMNS;
        let above_zero = |column| self.get(column).map(std::num::NonZeroU64::get);
        let mut sample = Sample {
            processor: processor.into(),
            problem: self.get(problem)?,
            program: self.get(program)?,
            input: self.get(input)?,
            language: self.get(language)?,
            native_ns: above_zero(native_ns)?,
            v1_real_ns: above_zero(v1_real_ns)?,
            v2_real_ns: above_zero(v2_real_ns)?,
            v1_fuel: above_zero(v1_fuel)?,
            work: Amounts::ZERO,
        };
        for &work in Work::ALL {
            sample.work[work] = self.get(work.name())?;
        }
        if sample.work == Amounts::ZERO {
            return Err(format!("line {}: the program does no work", self.line()));
        }
        Ok(sample)
    }

    fn get<T: FromStr<Err: std::fmt::Display>>(&self, column: &str) -> Result<T, String> {
        let index = self.header.iter().position(|title| title.eq_ignore_ascii_case(column));
        let index = index.ok_or_else(|| format!("there is no column `{column}`; columns are parted by commas"))?;
        let cell = self.cells.get(index).unwrap_or_default();
        cell.parse().map_err(|error| format!("line {}: `{column}` is {cell:?}: {error}", self.line()))
    }

    fn line(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::line)
    }
}
