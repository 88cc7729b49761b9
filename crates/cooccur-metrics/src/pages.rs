//! Large zeroed arrays on huge pages, which make first touches and scattered reads far cheaper.

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::Error;

/// Zeroed memory that takes up room only where it is written.
#[derive(Debug)]
pub(crate) struct Pages(MmapMut);

impl Pages {
    pub(crate) fn new<T: Pod>(length: usize) -> Result<Self, Error> {
        let bytes = length.saturating_mul(size_of::<T>());
        let map = MmapMut::map_anon(bytes).map_err(|_| Error::Memory(bytes))?;
        // Only a hint: without it the results are the same.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    pub(crate) fn get<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    pub(crate) fn get_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
