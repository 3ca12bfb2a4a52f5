//! The code that replaces a NaN with the canonical one. `nan` says where it is needed.

use super::body::{BodyWriter, Spare};
use super::nan::Float;
use wasm_encoder::{Ieee32, Ieee64};

const CANONICAL_32: u32 = 0x7fc0_0000;
const CANONICAL_64: u64 = 0x7ff8_0000_0000_0000;

impl BodyWriter<'_> {
    pub(super) fn make_canonical(&mut self, kind: Float) {
        let local = self.spare(match kind {
            Float::F32 => Spare::F32,
            Float::F64 => Spare::F64,
            Float::F32x4 | Float::F64x2 => Spare::V128,
        });
        let lanes = |writer: &mut Self| match kind {
            Float::F32 => _ = writer.emit().local_get(local).local_get(local).f32_ne(),
            Float::F64 => _ = writer.emit().local_get(local).local_get(local).f64_ne(),
            Float::F32x4 => _ = writer.emit().local_get(local).local_get(local).f32x4_ne(),
            Float::F64x2 => _ = writer.emit().local_get(local).local_get(local).f64x2_ne(),
        };
        let is_vector = matches!(kind, Float::F32x4 | Float::F64x2);
        self.emit().local_set(local);
        lanes(self);
        if is_vector {
            self.emit().i8x16_bitmask();
        }
        self.rarely(|writer| {
            match kind {
                Float::F32 => writer.emit().f32_const(Ieee32::new(CANONICAL_32)),
                Float::F64 => writer.emit().f64_const(Ieee64::new(CANONICAL_64)),
                Float::F32x4 => writer.emit().i32_const(CANONICAL_32 as i32).i32x4_splat(),
                Float::F64x2 => writer.emit().i64_const(CANONICAL_64 as i64).i64x2_splat(),
            };
            if is_vector {
                writer.emit().local_get(local);
                lanes(writer);
                writer.emit().v128_bitselect();
            }
            writer.emit().local_set(local);
        });
        self.emit().local_get(local);
    }
}
