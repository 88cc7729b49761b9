//! The `--device` option of the commands that train embeddings.

use anyhow::Result;
use serde::Serialize;
use word2vec_train::Params;

/// The values of `--device`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// A graphics card; litmine must be built with `--features gpu`.
    Gpu,
}

impl From<Device> for word2vec_train::Device {
    fn from(device: Device) -> Self {
        match device {
            Device::Cpu => Self::Cpu,
            Device::Gpu => Self::Gpu,
        }
    }
}

impl Device {
    /// Fails if the device cannot be used, before any text is read, and warns if it is emulated.
    pub fn check(self, deterministic: bool) -> Result<()> {
        let trainer = Params::default().device(self.into()).deterministic(deterministic).check()?;
        if trainer.is_software_gpu() {
            eprintln!("warning: the only GPU is emulated in software; --device cpu is far faster");
        }
        Ok(())
    }
}
