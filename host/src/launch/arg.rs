//! Kernel arguments, and whether they fit a kernel.

use crate::code_object::{Kernel, Parameter, ParameterKind};
use crate::{Buffer, Error, Gpu, HostBuffer};

/// One argument of a kernel: a [`Pod`](crate::Pod) value such as a number, an array or a `repr(C)`
/// structure, a `bool`, or a reference to a buffer.
#[derive(Clone, Debug)]
pub struct Arg<'a> {
    bytes: Vec<u8>,
    kind: Kind<'a>,
}

#[derive(Clone, Debug)]
enum Kind<'a> {
    /// With the name of its type.
    Value(&'static str),
    /// The borrow keeps the buffer alive.
    Buffer(&'a Gpu),
    Pointer,
    Bytes,
}

impl Arg<'_> {
    /// Any argument of this size, such as a structure that has padding.
    pub fn bytes(bytes: &[u8]) -> Self {
        Self {
            bytes: bytes.to_vec(),
            kind: Kind::Bytes,
        }
    }

    /// An address on the GPU, such as null or one inside a buffer.
    pub fn pointer(address: u64) -> Self {
        Self {
            bytes: address.to_le_bytes().into(),
            kind: Kind::Pointer,
        }
    }

    /// What the kernel gets. For a buffer, that is its address.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What keeps it from being passed for `parameter`.
    fn objection(&self, parameter: &Parameter, gpu: &Gpu) -> Option<String> {
        let given = match self.kind {
            Kind::Value(name) => format!(
                "a value of type {name}, which has {} bits",
                8 * self.bytes.len()
            ),
            Kind::Buffer(owner) if !owner.is(gpu) => {
                return Some("is a buffer of another GPU".into());
            }
            Kind::Buffer(_) => "a buffer".into(),
            Kind::Pointer => "a pointer".into(),
            Kind::Bytes => format!("{} bytes", self.bytes.len()),
        };
        // PTX does not say which 64-bit parameters are pointers.
        let typed = gpu.info().backend != crate::BackendKind::Cuda;
        let kind_fits = match (&parameter.kind, &self.kind) {
            (_, Kind::Bytes) => true,
            (ParameterKind::Pointer, Kind::Value(_)) => false,
            (ParameterKind::Value, Kind::Buffer(_)) => !typed,
            (ParameterKind::Other(_), _) => false,
            _ => true,
        };
        let fits = kind_fits && self.bytes.len() == parameter.size as usize;
        (!fits).then(|| format!("must be a {}, not {given}", describe(parameter)))
    }
}

/// `NoUninit` is every [`Pod`](crate::Pod) type, and `bool`, for which no second impl would be allowed.
impl<T: bytemuck::NoUninit> From<T> for Arg<'_> {
    fn from(value: T) -> Self {
        Self {
            bytes: bytemuck::bytes_of(&value).to_vec(),
            kind: Kind::Value(std::any::type_name::<T>()),
        }
    }
}

impl<'a, T> From<&'a Buffer<T>> for Arg<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self {
            kind: Kind::Buffer(&buffer.gpu),
            ..Self::pointer(buffer.address())
        }
    }
}

impl<'a> From<&'a HostBuffer> for Arg<'a> {
    fn from(buffer: &'a HostBuffer) -> Self {
        Self {
            kind: Kind::Buffer(&buffer.gpu),
            ..Self::pointer(buffer.address())
        }
    }
}

fn describe(parameter: &Parameter) -> String {
    match &parameter.kind {
        ParameterKind::Pointer => "buffer".into(),
        ParameterKind::Other(kind) => kind.escape_debug().to_string(),
        ParameterKind::Value => format!("value of {} bits", u64::from(parameter.size) * 8),
    }
}

/// Lays the arguments out as the kernel expects them.
pub(super) fn pack(args: &[Arg], kernel: &Kernel, gpu: &Gpu) -> Result<Vec<u8>, Error> {
    let name = kernel.name.escape_debug();
    if args.len() != kernel.args.len() {
        let signature = kernel
            .args
            .iter()
            .take(64)
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ");
        let wanted = match kernel.args.len() {
            0 => "no arguments".into(),
            1 => format!("1 argument ({signature})"),
            count => format!("{count} arguments ({signature})"),
        };
        return Err(Error::Invalid(format!(
            "kernel {name} takes {wanted}, but was given {}",
            args.len()
        )));
    }
    let mut block = vec![0; kernel.kernarg_size as usize];
    for (number, (arg, parameter)) in (1..).zip(args.iter().zip(&kernel.args)) {
        if let Some(objection) = arg.objection(parameter, gpu) {
            return Err(Error::Invalid(format!(
                "argument {number} of kernel {name} {objection}"
            )));
        }
        block[parameter.offset as usize..][..arg.bytes.len()].copy_from_slice(&arg.bytes);
    }
    Ok(block)
}
