//! Where the update step runs.

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

#[cfg(feature = "gpu")]
use crate::gpu::Driver;
use crate::{Error, Simd};

/// What to train on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// The first NVIDIA card if the CUDA toolkit is installed, or else wgpu's best adapter
    /// (Vulkan, or Metal on macOS). It needs the feature `gpu`, and is never deterministic.
    Gpu,
}

/// A device that has been found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    Cpu(Level),
    #[cfg(feature = "gpu")]
    Gpu(Driver),
}

impl Engine {
    pub(crate) fn find(device: Device, simd: Simd) -> Result<Self, Error> {
        match device {
            Device::Cpu => simd.level().map(Self::Cpu),
            #[cfg(feature = "gpu")]
            Device::Gpu => Driver::find().map(Self::Gpu),
            #[cfg(not(feature = "gpu"))]
            Device::Gpu => Err(Error::BuiltWithoutGpu),
        }
    }
}
