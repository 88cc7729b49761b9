//! Finding a GPU. CubeCL panics when a driver is missing, so each is looked for first.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use cubecl::Runtime;
use cubecl::cuda::{CudaRuntime, install};
use cubecl::features::Plane;
use cubecl::wgpu::{AutoGraphicsApi, GraphicsApi, WgpuRuntime};

use crate::Error;

/// wgpu's number for the kind of adapter that a processor emulates.
const SOFTWARE: u16 = 3;

/// The way to the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    Cuda,
    Wgpu,
    /// wgpu, on an adapter that the processor emulates.
    Software,
}

impl Driver {
    /// CUDA if it is complete, or else wgpu's best adapter.
    pub(crate) fn find() -> Result<Self, Error> {
        static FOUND: OnceLock<Option<Driver>> = OnceLock::new();
        FOUND.get_or_init(|| has_cuda().then_some(Self::Cuda).or_else(adapter)).ok_or(Error::NoGpu)
    }
}

/// Kernels are compiled when they first run, which takes NVRTC and the toolkit's headers.
fn has_cuda() -> bool {
    let headers =
        install::cuda_path().is_some_and(|path| path.join("include/cuda_runtime.h").exists());
    // SAFETY: these load NVIDIA's libraries, as using them would; that asks nothing of the caller.
    let libraries = || unsafe {
        cudarc::driver::sys::is_culib_present() && cudarc::nvrtc::sys::is_culib_present()
    };
    headers && libraries() && !CudaRuntime::enumerate_devices(0, &()).is_empty()
}

fn adapter() -> Option<Driver> {
    let adapters = WgpuRuntime::enumerate_all_devices(&AutoGraphicsApi::backend());
    if adapters.iter().all(|adapter| adapter.type_id == SOFTWARE) {
        // Mesa's software adapter has plane operations, though CubeCL does not list them.
        return (!adapters.is_empty()).then_some(Driver::Software);
    }
    let client = WgpuRuntime::client(&Default::default());
    client.features().plane.contains(Plane::Ops).then_some(Driver::Wgpu)
}
