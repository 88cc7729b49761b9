//! Training on a GPU. The processor reads and subsamples one batch of text while the device trains
//! the one before, so only the matrices have to fit in the device's memory.
#![allow(unsafe_code)]

mod batch;
mod driver;
mod kernel;
#[cfg(test)]
mod tests;

use cubecl::cuda::CudaRuntime;
use cubecl::prelude::*;
use cubecl::server::Handle;
use cubecl::wgpu::WgpuRuntime;

use self::batch::Batch;
pub(crate) use self::driver::Driver;
use self::kernel::Layout;
use crate::schedule::Work;
use crate::weights::{LINE, Matrix};
use crate::{Architecture, Error};

/// Mesa 22's software driver silently ends an invocation's loops after 65,535 turns in all.
const MAX_TURNS: usize = 60_000;
const MAX_SEGMENT_TOKENS: usize = 256;
/// More than any card runs at once.
const MAX_CUBES: usize = 8192;

impl Driver {
    /// Refuses a model that the device cannot hold.
    pub(crate) fn check_size(self, words: usize, dimensions: usize) -> Result<(), Error> {
        fn largest_buffer<R: Runtime>() -> u64 {
            R::client(&Default::default()).properties().memory.max_page_size
        }
        let largest = match self {
            Self::Cuda => largest_buffer::<CudaRuntime>(),
            Self::Wgpu | Self::Software => largest_buffer::<WgpuRuntime>(),
        };
        // The kernel's indices have 32 bits.
        let floats = (largest / 4).min(u32::MAX.into());
        let most = (floats / dimensions.next_multiple_of(LINE) as u64) as usize;
        if words > most {
            return Err(Error::TooLargeForGpu { words, dimensions, most });
        }
        Ok(())
    }

    /// Does all the work, calling `after_batch` now and then.
    pub(crate) fn train(
        self,
        work: &Work<'_>,
        matrices: [&mut Matrix; 2],
        after_batch: &mut dyn FnMut(),
    ) -> Result<(), Error> {
        match self {
            Self::Cuda => train::<CudaRuntime>(self, work, matrices, after_batch),
            Self::Wgpu | Self::Software => train::<WgpuRuntime>(self, work, matrices, after_batch),
        }
    }
}

fn train<R: Runtime>(
    driver: Driver,
    work: &Work<'_>,
    mut matrices: [&mut Matrix; 2],
    after_batch: &mut dyn FnMut(),
) -> Result<(), Error> {
    let device = Resident::<R>::new(work, &mut matrices);
    if driver == Driver::Software && device.layout.turns() > MAX_TURNS {
        let cause = "a software driver cannot run so long a step; use fewer dimensions, a smaller \
                     window or fewer negatives";
        return Err(Error::GpuFailed(cause.to_owned()));
    }
    let length = (MAX_TURNS / device.layout.turns()).clamp(1, MAX_SEGMENT_TOKENS);
    let mut running = None;
    loop {
        let batch = Batch::take(work, device.cubes.div_ceil(8), length)?;
        let started = batch.map(|batch| {
            let results =
                device.launch(&batch).map(|handle| device.client.read_async(vec![handle]));
            (batch, results)
        });
        if let Some((batch, results)) = std::mem::replace(&mut running, started) {
            let bytes = results.map(cubecl::future::block_on).transpose().map_err(failed)?;
            let bytes = bytes.as_ref().map_or(&[][..], |bytes| &bytes[0]);
            batch.finish(work, &bytemuck::pod_collect_to_vec(bytes))?;
            after_batch();
        }
        if running.is_none() {
            break;
        }
    }
    if work.schedule.failed() {
        return Ok(());
    }
    for (matrix, buffer) in matrices.into_iter().zip(&device.matrices) {
        let bytes = device.client.read_one(buffer.handle.clone()).map_err(failed)?;
        bytemuck::cast_slice_mut(matrix.floats_mut()).copy_from_slice(&bytes);
    }
    Ok(())
}

fn failed(error: cubecl::server::ServerError) -> Error {
    Error::GpuFailed(error.to_string())
}

/// How many segments to train at once. Each works from rows that the others are changing, so they
/// must be few beside the vocabulary, the text, and the gaps between the commonest word's tokens.
fn cubes(work: &Work<'_>, words: usize) -> usize {
    let kept = work
        .fates
        .iter()
        .zip(work.corpus.counts)
        .map(|(fate, &count)| count as f64 * f64::from(fate.keep) / f64::from(1u32 << 31));
    let (all, commonest) = (kept.clone().sum::<f64>(), kept.fold(1.0, f64::max));
    let by_text = (all / 1024.0).min(8.0 * all / commonest) as usize;
    (words / 16).min(by_text).clamp(1, MAX_CUBES)
}

/// Memory on the device, and its length in 32-bit values.
struct Buffer {
    handle: Handle,
    length: usize,
}

impl Buffer {
    fn new<R: Runtime>(client: &ComputeClient<R>, values: &[impl bytemuck::Pod]) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        Self { handle: client.create_from_slice(bytes), length: bytes.len() / 4 }
    }

    fn argument<R: Runtime>(&self) -> ArrayArg<R> {
        // SAFETY: the handle was made with this many values.
        unsafe { ArrayArg::from_raw_parts(self.handle.clone(), self.length) }
    }
}

/// A model on the device.
struct Resident<R: Runtime> {
    client: ComputeClient<R>,
    matrices: [Buffer; 2],
    noise: Buffer,
    layout: Layout,
    /// The floats in a vector.
    vector: usize,
    cubes: usize,
}

impl<R: Runtime> Resident<R> {
    fn new(work: &Work<'_>, matrices: &mut [&mut Matrix; 2]) -> Self {
        let client = R::client(&Default::default());
        // Where the driver chooses the plane's size, the smallest keeps a cube within one plane.
        let units = client.properties().hardware.plane_size_min as usize;
        let vector = if units >= 32 { 2 } else { 4 };
        let layout = Layout {
            units,
            row: matrices[0].stride() / vector,
            window: work.settings.window as u32,
            negatives: work.settings.negatives,
            cbow: work.settings.architecture == Architecture::Cbow,
        };
        let cubes = cubes(work, work.noise.slots.len());
        let matrices = matrices.each_mut().map(|matrix| Buffer::new(&client, matrix.floats_mut()));
        let noise = Buffer::new(&client, &work.noise.slots);
        Self { client, matrices, noise, layout, vector, cubes }
    }

    /// Queues a batch, and returns where its results will be, unless it has nothing to train.
    fn launch(&self, batch: &Batch) -> Option<Handle> {
        let count = Some(batch.segments.len()).filter(|&count| count > 0)?;
        let tokens = Buffer::new(&self.client, &batch.tokens);
        let segments = Buffer::new(&self.client, &batch.segments);
        let results = Buffer::new(&self.client, &vec![[0u32; 3]; count]);
        let each = count.div_ceil(count.div_ceil(self.cubes));
        for first in (0..count).step_by(each) {
            kernel::train::launch::<R>(
                &self.client,
                CubeCount::Static(each.min(count - first) as u32, 1, 1),
                CubeDim::new_1d(self.layout.units as u32),
                self.vector,
                self.matrices[0].argument(),
                self.matrices[1].argument(),
                self.noise.argument(),
                tokens.argument(),
                segments.argument(),
                results.argument(),
                (self.noise.length / 2) as u32,
                first as u32,
                self.layout,
            );
        }
        Some(results.handle)
    }
}
