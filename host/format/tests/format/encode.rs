//! Encodes arguments as the manual says a device does, with none of the device's code.

use wavelibc_format::{CFormat, Columns, Error, Out, Sites};
use wavelibc_wire::site::Kind;
use wavelibc_wire::varargs::Layout;

use crate::generate::Arg;

fn bytes(arg: &Arg, doubles: bool) -> Vec<u8> {
    match arg {
        Arg::Int(value) | Arg::Char(value) => value.to_le_bytes().into(),
        Arg::Long(value) => value.to_le_bytes().into(),
        Arg::Single(bits) if doubles => f64::from(f32::from_bits(*bits)).to_le_bytes().into(),
        Arg::Single(bits) => bits.to_le_bytes().into(),
        Arg::Double(bits) | Arg::Pointer(bits) => bits.to_le_bytes().into(),
        Arg::String(string) => string.clone().unwrap_or_default(),
        Arg::Wide(string) => string
            .iter()
            .flatten()
            .flat_map(|code| code.to_le_bytes())
            .collect(),
        Arg::Vector { size, bits, .. } => bits
            .iter()
            .flat_map(|bits| bits.to_le_bytes().into_iter().take(*size))
            .collect(),
    }
}

fn is_null(arg: &Arg) -> bool {
    matches!(arg, Arg::String(None) | Arg::Wide(None))
}

/// Renders a call of the C function. A string's pointer is its argument's index.
pub fn through_varargs(
    format: &[u8],
    args: &[Arg],
    layout: Layout,
    out: &mut dyn Out,
) -> Result<usize, Error> {
    let mut block = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        let mut slot = match arg {
            Arg::String(_) | Arg::Wide(_) => index.to_le_bytes().into(),
            _ => bytes(arg, true),
        };
        slot.resize(slot.len().next_power_of_two(), 0xaa);
        block.resize(
            block.len().next_multiple_of(if layout == Layout::Packed {
                4
            } else {
                slot.len()
            }),
            0xaa,
        );
        block.extend(slot);
    }
    block.resize(block.len().next_multiple_of(4), 0xaa);

    let parsed = CFormat::parse(format, layout)?;
    assert_eq!(parsed.block_len(), block.len());
    let strings: Vec<_> = (parsed.strings().iter())
        .map(|string| {
            &args[usize::from_le_bytes(*block[string.offset.into()..].first_chunk().unwrap())]
        })
        .map(|arg| (!is_null(arg)).then(|| bytes(arg, true)))
        .collect();
    parsed.render(
        &block,
        &strings.iter().map(Option::as_deref).collect::<Vec<_>>(),
        out,
    )
}

/// The id's low bit and the payload of a call of `printf!`.
pub fn payload(args: &[Arg]) -> (u64, Vec<u8>) {
    let doubles = args.iter().any(|arg| matches!(arg, Arg::Double(_)));
    let mut payload = Vec::new();
    for arg in args {
        let mut bytes = bytes(arg, doubles);
        match arg {
            Arg::Char(_) => bytes.truncate(1),
            _ if is_null(arg) => payload.extend([0xff; 4]),
            Arg::String(_) | Arg::Wide(_) => payload.extend((bytes.len() as u32).to_le_bytes()),
            _ => {}
        }
        payload.extend(bytes);
        payload.resize(payload.len().next_multiple_of(4), 0);
    }
    (doubles.into(), payload)
}

pub fn descriptor(kind: u8, id: u64, text: &[u8]) -> Vec<u8> {
    let numbers = [7, 9, 4, text.len() as u32].map(u32::to_le_bytes).concat();
    [
        b"\x7fWLCsite",
        &[kind][..],
        &id.to_le_bytes()[..5],
        &numbers,
        b"k.rs",
        text,
    ]
    .concat()
}

pub const ID: u64 = 0x12_3456_789a;

/// Renders a call of `printf!`.
pub fn through_macro(format: &[u8], args: &[Arg], out: &mut dyn Out) -> Result<usize, Error> {
    let sites = Sites::parse(&descriptor(Kind::C as u8, ID, format))?;
    let (doubles, payload) = payload(args);
    sites.render(
        sites.get(ID | doubles).unwrap(),
        ID | doubles,
        &payload,
        out,
    )
}

/// The text of each call of one `printf!` that can be formatted together with the others.
pub fn through_columns(format: &[u8], calls: &[Vec<Arg>]) -> Vec<Option<Vec<u8>>> {
    let Ok(sites) = Sites::parse(&descriptor(Kind::C as u8, ID, format)) else {
        return vec![None; calls.len()];
    };
    let (doubles, payloads): (Vec<_>, Vec<_>) = calls.iter().map(|args| payload(args)).unzip();
    let payloads: Vec<_> = payloads.iter().map(Vec::as_slice).collect();
    let (id, mut columns) = (ID | doubles[0], Columns::default());
    sites.prepare(sites.get(id).unwrap(), id, &payloads, &mut columns);
    let text = |index| {
        let mut text = Vec::new();
        let len = columns.append(index, &mut text)?;
        assert_eq!(len, text.len());
        Some(text)
    };
    (0..calls.len()).map(text).collect()
}
