//! Finding and opening a GPU.

use std::fmt;
use std::sync::Arc;

use wavelibc_wire::target::{TargetId, Vendor};

use crate::Error;
use crate::backend::{Device, cuda, hip, hsa};
use crate::code_object::CodeObject;
use crate::settings::{BackendKind, DeviceInfo, EmulatorSettings};

/// One GPU, real or emulated. Clones are the same GPU.
///
/// ```no_run
/// use wavelibc_host::output::Capture;
/// use wavelibc_host::{CodeObject, Gpu, Launch, Options};
///
/// let code = CodeObject::read("kernel.elf")?;
/// let gpu = Gpu::open_for(&code)?;
/// let output = Capture::new();
/// let mut module = gpu.load(&code, Options::new().sink(output.clone()))?;
///
/// let values = gpu.buffer_from(&[1.0f32, 2.0, 3.0])?;
/// module.launch(&Launch::kernel("double").block(3).arg(&values).arg(values.len()))?;
/// assert_eq!(values.to_vec()?, [2.0, 4.0, 6.0]);
/// print!("{}", output.stdout());
/// # Ok::<(), wavelibc_host::Error>(())
/// ```
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: Arc<dyn Device>,
    fallback_reason: Option<Arc<str>>,
}

/// Chooses the GPU to open.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GpuBuilder {
    backend: BackendKind,
    device: Option<usize>,
    target: Option<TargetId>,
    /// Every target of a bundle.
    alternatives: Vec<TargetId>,
    emulator: EmulatorSettings,
}

/// The GPUs of every back end, or why it has none.
pub fn devices() -> Vec<(BackendKind, Result<Vec<DeviceInfo>, Error>)> {
    let emulator = || {
        Ok(vec![
            Gpu::builder()
                .backend(BackendKind::Emulator)
                .open()?
                .info()
                .clone(),
        ])
    };
    vec![
        (
            BackendKind::Hsa,
            hsa::devices().map(|all| all.iter().map(|gpu| gpu.info().clone()).collect()),
        ),
        (
            BackendKind::Hip,
            hip::contexts().map(|all| all.iter().map(|gpu| gpu.info.clone()).collect()),
        ),
        (BackendKind::Cuda, cuda::list()),
        (BackendKind::Emulator, emulator()),
    ]
}

impl Gpu {
    /// The first real GPU, or else an emulated gfx1100.
    pub fn open() -> Result<Self, Error> {
        Self::builder().open()
    }

    /// The first real GPU that runs the code. With none of the code's vendor, an emulated one.
    pub fn open_for(code: &CodeObject) -> Result<Self, Error> {
        Self::builder().code(code).open()
    }

    /// Starts from the choices that [`Gpu::open`] makes.
    pub fn builder() -> GpuBuilder {
        GpuBuilder::default()
    }

    /// What it is.
    pub fn info(&self) -> &DeviceInfo {
        self.device.info()
    }

    /// When [`BackendKind::Auto`] chose the emulator: one line that says so, and why.
    pub fn fallback_reason(&self) -> Option<&str> {
        self.fallback_reason.as_deref()
    }

    /// Whether the two share their memory.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.device, &other.device)
            || self.info().backend != BackendKind::Emulator && self.info() == other.info()
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(self.info()).finish()
    }
}

impl GpuBuilder {
    /// The back end. The default is `Auto`.
    pub fn backend(self, backend: BackendKind) -> Self {
        Self { backend, ..self }
    }

    /// Which of the back end's GPUs, counted from 0. The default is the first that runs the
    /// [`target`](Self::target), or else the first.
    pub fn device(self, device: usize) -> Self {
        Self {
            device: Some(device),
            ..self
        }
    }

    /// What the kernels are built for. The emulator presents this target, and `Auto` considers
    /// only its vendor's GPUs.
    pub fn target(self, target: TargetId) -> Self {
        Self {
            target: Some(target),
            alternatives: Vec::new(),
            ..self
        }
    }

    /// As [`target`](Self::target), but a GPU that runs any entry of a bundle will do.
    pub fn code(self, code: &CodeObject) -> Self {
        Self {
            target: Some(code.target()),
            alternatives: code.targets().to_vec(),
            ..self
        }
    }

    /// How the emulator behaves, should it be the one opened.
    pub fn emulator(self, emulator: EmulatorSettings) -> Self {
        Self { emulator, ..self }
    }

    /// Opens it. A named back end never falls back to another.
    pub fn open(&self) -> Result<Gpu, Error> {
        self.open_in(self.backend)
    }

    fn open_in(&self, backend: BackendKind) -> Result<Gpu, Error> {
        let device: Arc<dyn Device> = match backend {
            BackendKind::Auto => return self.open_best(),
            BackendKind::Hsa => self.choose(backend, hsa::devices()?, |gpu| gpu.info())?,
            BackendKind::Hip => Arc::new(self.choose(backend, hip::contexts()?, |gpu| &gpu.info)?),
            BackendKind::Cuda => {
                let info = self.choose(backend, cuda::list()?, |info| info)?;
                Arc::new(cuda::open(info.index)?)
            }
            BackendKind::Emulator => {
                self.choose(backend, vec![self.emulate()?], |gpu| gpu.info())?
            }
        };
        Ok(Gpu {
            device,
            fallback_reason: None,
        })
    }

    fn open_best(&self) -> Result<Gpu, Error> {
        let (mut absent, mut unusable) = (Vec::new(), None);
        for (vendor, backend) in [
            (Vendor::Amd, BackendKind::Hsa),
            (Vendor::Nvidia, BackendKind::Cuda),
        ] {
            if self.target.is_some_and(|target| target.vendor() != vendor) {
                continue;
            }
            match self.open_in(backend) {
                Err(Error::NoRuntime(why) | Error::NoGpu(why)) => absent.push(why),
                // An integrated GPU without a runtime must not hide the other vendor's card.
                Err(error @ Error::UnusableGpu(_)) => unusable = unusable.or(Some(error)),
                opened => return opened,
            }
        }
        if let Some(error) = unusable {
            return Err(error);
        }
        let why = absent.join("; ");
        if cfg!(not(feature = "emulator"))
            || self
                .target
                .is_some_and(|target| target.vendor() != Vendor::Amd)
        {
            return Err(Error::NoGpu(why));
        }
        let mut gpu = self.open_in(BackendKind::Emulator)?;
        gpu.fallback_reason =
            Some(format!("no GPU found, so an emulated {} is used", gpu.info().target).into());
        Ok(gpu)
    }

    fn choose<T>(
        &self,
        backend: BackendKind,
        gpus: Vec<T>,
        info: impl Fn(&T) -> &DeviceInfo,
    ) -> Result<T, Error> {
        let fits = |gpu| {
            let mut targets = self.target.iter().chain(&self.alternatives);
            targets.any(|target| target.runs_on(&info(gpu).target))
        };
        let wanted = self.device.or(gpus.iter().position(fits)).unwrap_or(0);
        let count = gpus.len();
        gpus.into_iter().nth(wanted).ok_or_else(|| {
            Error::Invalid(format!(
                "there is no device {wanted}: the {backend} back end has {count}, counted from 0"
            ))
        })
    }

    #[cfg(feature = "emulator")]
    fn emulate(&self) -> Result<Arc<dyn Device>, Error> {
        crate::backend::emulator::open(self.target.unwrap_or_default(), &self.emulator)
    }

    #[cfg(not(feature = "emulator"))]
    fn emulate(&self) -> Result<Arc<dyn Device>, Error> {
        let _ = &self.emulator;
        Err(Error::NoRuntime(
            "wavelibc-host was built without its `emulator` feature".into(),
        ))
    }
}
