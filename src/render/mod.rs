//! Tables and plots. Nothing here knows what its figures mean.

pub(crate) mod plot;
pub(crate) mod table;
