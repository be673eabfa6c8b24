//! PTX, read just far enough to find its target, its kernels and the initial bytes of its globals.

mod frames;

use super::{Contents, Kernel, Parameter, ParameterKind};

const MAX_BLOCK: u32 = 1024;
const MAX_KERNELS: usize = 1 << 16;
const MAX_PARAMETERS: usize = 1 << 20;
const MAX_SITE_BYTES: usize = 64 << 20;

/// PTX begins with its version, after any comments.
pub fn looks_like(bytes: &[u8]) -> bool {
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    Tokens(text).next() == Some(".version")
}

pub fn parse(bytes: &[u8]) -> Result<Contents, String> {
    let text = str::from_utf8(bytes).map_err(|_| damaged("it is not text"))?;
    let mut tokens = Tokens(text.trim_end_matches('\0'));
    if tokens.0.contains('\0') {
        return Err(damaged("it is not text"));
    }
    let (mut target, mut wire_version) = (None, None);
    let (mut kernels, mut sites, mut parameters) = (Vec::new(), Vec::new(), 0);
    let mut variables = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            ".target" => target = Some(tokens.required()?),
            ".entry" => {
                let kernel = entry(&mut tokens)?;
                parameters += kernel.as_ref().map_or(0, |kernel| kernel.args.len());
                kernels.extend(kernel);
                if kernels.len() > MAX_KERNELS || parameters > MAX_PARAMETERS {
                    return Err(damaged(
                        "it has more than 65,536 kernels or 2^20 parameters",
                    ));
                }
            }
            ".global" | ".const" => {
                let (variable, mut initial) = global(&mut tokens)?;
                variables.extend(super::VARIABLES.iter().find(|&&name| name == variable.name));
                if variable.name == wavelibc_wire::client::SYMBOL {
                    initial.resize(4, 0);
                    wire_version = initial.first_chunk().copied().map(u32::from_le_bytes);
                } else if initial.starts_with(&wavelibc_wire::site::MAGIC[..]) {
                    let end = sites.len().saturating_add(variable.size);
                    if end > MAX_SITE_BYTES {
                        return Err(damaged("it has more than 64 MiB of formats"));
                    }
                    // An initialiser may leave out the zeros at its end.
                    sites.extend(initial);
                    sites.resize(end, 0);
                }
            }
            "(" => tokens.skip_nested("(", ")")?,
            "{" => tokens.skip_nested("{", "}")?,
            _ => {}
        }
    }
    frames::fill_in(Tokens(text), &mut kernels);
    let target = target.filter(|name| name.starts_with("sm_"));
    let target = target.ok_or_else(|| damaged("it names no sm_ target"))?;
    Ok(Contents {
        target: target.parse().map_err(damaged)?,
        version: None,
        kernels,
        sites,
        wire_version,
        uses_llvm_rpc: false,
        variables,
    })
}

/// Reads what follows `.entry`; `None` if it only declares a kernel.
fn entry(tokens: &mut Tokens<'_>) -> Result<Option<Kernel>, String> {
    let name = tokens.required()?.to_owned();
    let mut kernel = Kernel {
        name,
        wave_size: 32,
        max_block: MAX_BLOCK,
        ..Kernel::default()
    };
    loop {
        match tokens.required()? {
            ".param" if kernel.args.len() > MAX_PARAMETERS => {
                return Err(damaged("too many parameters"));
            }
            ".param" => {
                let variable = declaration(tokens)?;
                let too_large = || damaged("a parameter is too large");
                let size = u32::try_from(variable.size).map_err(|_| too_large())?;
                let offset = kernel.kernarg_size.checked_next_multiple_of(variable.align);
                let offset = offset.ok_or_else(too_large)?;
                kernel.kernarg_size = offset.checked_add(size).ok_or_else(too_large)?;
                let kind = if variable.pointer {
                    ParameterKind::Pointer
                } else {
                    ParameterKind::Value
                };
                kernel.args.push(Parameter {
                    offset,
                    size,
                    kind,
                    name: None,
                });
            }
            ".maxntid" => {
                kernel.max_block = tokens
                    .dimensions()?
                    .into_iter()
                    .fold(1, u32::saturating_mul)
            }
            ".reqntid" => kernel.required_block = Some(tokens.dimensions()?),
            ".pragma" => while tokens.required()? != ";" {},
            ";" => return Ok(None),
            "{" => break,
            _ => {}
        }
    }
    tokens.skip_nested("{", "}")?;
    kernel.checked().map(Some)
}

struct Variable<'a> {
    name: &'a str,
    element: usize,
    size: usize,
    align: u32,
    pointer: bool,
}

/// Reads as far as the name and any array lengths, as in `.align 8 .b8 name[24]`.
fn declaration<'a>(tokens: &mut Tokens<'a>) -> Result<Variable<'a>, String> {
    let (mut element, mut lanes, mut align, mut pointer) = (8, 1, None, false);
    let name = loop {
        match tokens.required()? {
            // After `.ptr` the alignment is that of what is pointed at.
            ".align" => align = Some(tokens.number()?).filter(|_| !pointer).or(align),
            ".ptr" => pointer = true,
            ".v2" => lanes = 2,
            ".v4" => lanes = 4,
            ".attribute" if tokens.take_if("(") => tokens.skip_nested("(", ")")?,
            ".b8" | ".u8" | ".s8" => element = 1,
            ".b16" | ".u16" | ".s16" | ".f16" | ".bf16" => element = 2,
            ".b32" | ".u32" | ".s32" | ".f32" | ".f16x2" | ".bf16x2" => element = 4,
            ".b128" => element = 16,
            word if word.starts_with('.') => {}
            name => break name,
        }
    };
    let mut size: usize = element * lanes;
    let align = align.unwrap_or(size as u32);
    while tokens.take_if("[") {
        size = size.saturating_mul(tokens.peek().and_then(integer).unwrap_or(0) as usize);
        tokens.skip_nested("[", "]")?;
    }
    Ok(Variable {
        name,
        element,
        size,
        align,
        pointer,
    })
}

/// Reads a global, and its initial bytes up to the first that depends on an address.
fn global<'a>(tokens: &mut Tokens<'a>) -> Result<(Variable<'a>, Vec<u8>), String> {
    let variable = declaration(tokens)?;
    let (mut initial, mut known) = (Vec::new(), true);
    loop {
        match tokens.required()? {
            ";" => return Ok((variable, initial)),
            "=" | "{" | "}" | "," => {}
            word => match integer(word).filter(|_| known && initial.len() < MAX_SITE_BYTES) {
                Some(value) => initial.extend(&i128::from(value).to_le_bytes()[..variable.element]),
                None => known = false,
            },
        }
    }
}

fn integer(word: &str) -> Option<i64> {
    let value: i128 = match word.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok()?,
        None => word.parse().ok()?,
    };
    Some(value as i64)
}

/// Words, strings and single punctuation marks, without comments.
#[derive(Clone, Copy)]
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Option<&'a str> {
        loop {
            self.0 = self.0.trim_start();
            let end = match self.0.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => break,
            };
            self.0 = self.0[2..].split_once(end).unwrap_or_default().1;
        }
        let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '%' | '-');
        let first = self.0.chars().next()?;
        let rest = &self.0[first.len_utf8()..];
        let rest = match first {
            '"' => rest.split_once('"').unwrap_or_default().1,
            _ if first == '.' || in_word(first) => rest.trim_start_matches(in_word),
            _ => rest,
        };
        let token = &self.0[..self.0.len() - rest.len()];
        self.0 = rest;
        Some(token)
    }

    fn peek(mut self) -> Option<&'a str> {
        self.next()
    }

    fn take_if(&mut self, wanted: &str) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    fn required(&mut self) -> Result<&'a str, String> {
        self.next().ok_or_else(|| "truncated PTX file".to_owned())
    }

    fn number(&mut self) -> Result<u32, String> {
        let word = self.required()?;
        word.parse()
            .map_err(|_| damaged(format!("expected a number, found {word:.40}")))
    }

    fn dimensions(&mut self) -> Result<[u32; 3], String> {
        let mut sizes = [self.number()?, 1, 1];
        for size in &mut sizes[1..] {
            if self.take_if(",") {
                *size = self.number()?;
            }
        }
        Ok(sizes)
    }

    /// Steps past the bracket that closes one already read.
    fn skip_nested(&mut self, open: &str, close: &str) -> Result<(), String> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.required()? {
                token if token == open => depth += 1,
                token if token == close => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("damaged PTX file: {why}")
}
