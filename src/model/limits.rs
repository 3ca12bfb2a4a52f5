//! What a run may use, and the one list of limits that flags, `fuelgauge.toml` and jobs are all made from.

use super::error::{Error, Result};
use super::units::{Bytes, Fuel};
use std::time::Duration;

/// A limit on computation, in either of its units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeLimit {
    /// Virtual time, which the cost model turns into fuel.
    Time(Duration),
    /// Fuel as it is.
    Fuel(Fuel),
}

/// What a run may use. A run that uses exactly a limit is within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Up to 24 virtual hours. Sleep counts. The default is 10 s.
    pub time: TimeLimit,
    /// Static data, heap and stack together. The default is 256 MiB.
    pub memory: Bytes,
    /// The stack alone, up to 4 GiB. By default it may take all of `memory`.
    pub stack: Option<Bytes>,
    /// Standard output, standard error and the growth of files together. The default is 16 MiB.
    pub output: Bytes,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            time: TimeLimit::Time(Duration::from_secs(10)),
            memory: Bytes::mib(256),
            stack: None,
            output: Bytes::mib(16),
        }
    }
}

/// Declares a struct with a field for each limit that users can set, after the struct's own fields.
///
/// The first word says in which form the fields are read:
/// - `flags`: from the command line. This is [`ChosenLimits`].
/// - `settings`: from TOML.
/// - `narrow_settings`: the same, but only the limits that one language or one case can have to itself.
/// - `json`: from a job. The fields keep what the user wrote, so that the job can be stored and shown again.
///
/// A macro does this because serde's `flatten` loses the line or the path of a mistake.
macro_rules! with_limits {
    ($form:ident $(#[$attribute:meta])* $visibility:vis struct $name:ident { $($own:tt)* }) => {
        $crate::model::limits::limit_fields! {
            $form [$(#[$attribute])* $visibility struct] $name [$($own)*]
            narrow {
                /// Virtual time for each run, such as 2s or 500ms. The default is 10s.
                time_limit: std::time::Duration as "TIME",
                /// The time limit as fuel.
                fuel_limit: $crate::Fuel as "FUEL",
                /// Static data, heap and stack together. The default is 256MiB.
                memory_limit: $crate::Bytes as "SIZE",
            }
            wide {
                /// The stack alone. The default is the memory limit.
                stack_limit: $crate::Bytes as "SIZE",
                /// Standard output, standard error and files together. The default is 16MiB.
                output_limit: $crate::Bytes as "SIZE",
            }
        }
    };
}

/// Writes out the struct for [`with_limits`], and its conversion to [`ChosenLimits`].
macro_rules! limit_fields {
    (narrow_settings $head:tt $name:ident $own:tt narrow $narrow:tt wide $wide:tt) => {
        $crate::model::limits::limit_fields! { toml $head $name $own $narrow }
    };
    (settings $head:tt $name:ident $own:tt narrow { $($narrow:tt)* } wide { $($wide:tt)* }) => {
        $crate::model::limits::limit_fields! { toml $head $name $own { $($narrow)* $($wide)* } }
        $crate::model::limits::limit_fields! { constructor $name { $($narrow)* $($wide)* } }
    };
    ($form:ident $head:tt $name:ident $own:tt narrow { $($narrow:tt)* } wide { $($wide:tt)* }) => {
        $crate::model::limits::limit_fields! { $form $head $name $own { $($narrow)* $($wide)* } }
    };
    (flags [$($head:tt)*] $name:ident [] { $($(#[$doc:meta])* $limit:ident: $type:ty as $value:literal,)* }) => {
        $($head)* $name {
            $(
                $(#[$doc])*
                #[cfg_attr(feature = "cli", arg(long, value_name = $value, allow_hyphen_values = true))]
                #[cfg_attr(feature = "cli", arg(value_parser = <$type as $crate::model::amount::Quantity>::from_text))]
                pub $limit: Option<$type>,
            )*
        }
    };
    (toml [$($head:tt)*] $name:ident [$($own:tt)*] { $($(#[$doc:meta])* $limit:ident: $type:ty as $_:literal,)* }) => {
        $($head)* $name {
            $($own)*
            $(
                $(#[$doc])*
                #[serde(deserialize_with = "crate::model::amount::some_quantity")]
                pub $limit: Option<$type>,
            )*
        }

        impl $name {
            fn chosen_limits(&self) -> $crate::model::limits::ChosenLimits {
                let mut chosen = $crate::model::limits::ChosenLimits::default();
                $(chosen.$limit = self.$limit;)*
                chosen
            }
        }
    };
    (constructor $name:ident { $($(#[$doc:meta])* $limit:ident: $type:ty as $_:literal,)* }) => {
        impl $name {
            /// Settings that hold `chosen` and nothing else.
            pub(crate) fn of_limits(chosen: $crate::model::limits::ChosenLimits) -> Self {
                $name { $($limit: chosen.$limit,)* ..Self::default() }
            }
        }
    };
    (json [$($head:tt)*] $name:ident [$($own:tt)*] { $($(#[$doc:meta])* $limit:ident: $type:ty as $_:literal,)* }) => {
        $($head)* $name {
            $($own)*
            $(
                $(#[$doc])*
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $limit: Option<Amount>,
            )*
        }

        impl $name {
            pub(crate) fn chosen_limits(&self) -> $crate::Result<$crate::model::limits::ChosenLimits> {
                Ok($crate::model::limits::ChosenLimits {
                    $($limit: $crate::model::amount::read_key(stringify!($limit), &self.$limit, Amount::read)?,)*
                })
            }
        }
    };
}

pub(crate) use {limit_fields, with_limits};

with_limits! {
    flags
    // A doc comment here would become the description of each command that has these flags.
    #[derive(Clone, Copy, Debug, Default)]
    #[cfg_attr(feature = "cli", derive(clap::Args))]
    pub(crate) struct ChosenLimits {}
}

impl ChosenLimits {
    pub(crate) fn time(&self) -> Result<Option<TimeLimit>> {
        if self.time_limit.is_some() && self.fuel_limit.is_some() {
            return Err(Error::Input("give time_limit or fuel_limit, not both".into()));
        }
        Ok(self.time_limit.map(TimeLimit::Time).or(self.fuel_limit.map(TimeLimit::Fuel)))
    }

    /// `base`, with each limit that was chosen in the place of its own.
    pub(crate) fn over(&self, base: Limits) -> Result<Limits> {
        Ok(Limits {
            time: self.time()?.unwrap_or(base.time),
            memory: self.memory_limit.unwrap_or(base.memory),
            stack: self.stack_limit.or(base.stack),
            output: self.output_limit.unwrap_or(base.output),
        })
    }
}
