//! NumPy's `.npy` format, for matrices of 32-bit floats in row order.

use std::io::{self, Write};

use crate::Error;

const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) fn write(
    mut writer: impl Write,
    shape: (usize, usize),
    floats: &[f32],
) -> io::Result<()> {
    // Padded so that the floats start at byte 128, as NumPy's do.
    let fields = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape:?}, }}");
    let header = format!("{fields:<117}\n");
    let length = (header.len() as u16).to_le_bytes();
    writer.write_all(&[MAGIC, &[1, 0], &length, header.as_bytes()].concat())?;
    writer.write_all(bytemuck::cast_slice(floats))?;
    writer.flush()
}

/// The shape of a file's matrix, and the byte at which it starts.
pub(crate) fn layout(bytes: &[u8]) -> Result<((usize, usize), usize), Error> {
    let malformed = |cause: &str| Error::malformed("the .npy header", cause);
    let (length, rest) = match bytes.strip_prefix(MAGIC) {
        Some([1, _, a, b, rest @ ..]) => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        Some([2 | 3, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return Err(malformed("this is not a .npy file of version 1, 2 or 3")),
    };
    let (header, data) =
        rest.split_at_checked(length as usize).ok_or_else(|| malformed("it is cut short"))?;
    let header = String::from_utf8_lossy(header).replace(' ', "").replace('"', "'");
    if !header.contains("'descr':'<f4'") {
        return Err(malformed("the values are not 32-bit floats; save `array.astype('<f4')`"));
    }
    if !header.contains("'fortran_order':False") {
        return Err(malformed("it is in column order; save `numpy.ascontiguousarray(array)`"));
    }
    let (rows, width) = shape(&header).ok_or_else(|| malformed("the array is not a matrix"))?;
    if rows.checked_mul(width).and_then(|floats| floats.checked_mul(4)) != Some(data.len()) {
        let found = data.len();
        return Err(malformed(&format!(
            "it promises {rows} x {width} floats, but {found} bytes follow"
        )));
    }
    let start = bytes.len() - data.len();
    if !start.is_multiple_of(4) {
        return Err(malformed("it is not padded to align the values"));
    }
    Ok(((rows, width), start))
}

fn shape(header: &str) -> Option<(usize, usize)> {
    let (sizes, _) = header.split_once("'shape':(")?.1.split_once(')')?;
    let (rows, width) = sizes.trim_end_matches(',').split_once(',')?;
    Some((rows.parse().ok()?, width.parse().ok()?))
}
