//! Prints. Each line starts with a tag that no other print has, by which to find it in the source.

use super::Generator;
use super::scope::Spread;
use super::types::{BOOL, Type, U32, U64};

impl Generator {
    pub(super) fn print(&mut self) -> String {
        match self.random.u32(..16) {
            0 => {
                let call = self.c_print("variadic_printf");
                self.accumulate(&format!("({call} as u32)"), U32)
            }
            1..=5 => self.c_print("printf") + ";\n",
            _ => {
                let fields = self.several(1..=2, Self::rust_field);
                self.rust_print(fields)
            }
        }
    }

    /// Shows the variables in scope, before anything else has used them.
    pub(super) fn print_parameters(&mut self) -> String {
        let mut fields = Vec::new();
        for variable in self.scope.variables.clone() {
            let value = match variable.ty != BOOL && self.one_in(2) {
                true => {
                    let to = self.pick(&[U32, U32, U64]);
                    self.byte_loop(&variable.name, variable.ty, to)
                }
                false => variable.name,
            };
            fields.push(("{}", value));
        }
        self.rust_print(fields)
    }

    pub(super) fn print_accumulators(&mut self) -> String {
        let names = self.scope.accumulators.iter().map(|sum| sum.name.clone());
        self.rust_print(names.map(|name| ("{}", name)).collect())
    }

    pub(super) fn rust_print(&mut self, fields: Vec<(&str, String)>) -> String {
        let (mut format, mut arguments) = (self.name("line"), String::new());
        for (placeholder, value) in fields {
            format += &format!(" {placeholder}");
            arguments += &format!(", {value}");
        }
        format!("println!(\"{format}\"{arguments});\n")
    }

    fn rust_field(&mut self) -> (&'static str, String) {
        let ty = self.integer_type();
        let value = self.printed(ty);
        match self.random.u32(..12) {
            0 => ("{:?}", format!("{value}.checked_add({})", self.printed(ty))),
            1 => ("{:?}", format!("({value}, {})", self.printed(BOOL))),
            2 if ty.bits <= 32 => ("{:?}", format!("{value}.to_le_bytes()")),
            3 => {
                let index = self.index(3, Spread::Divergent);
                (
                    "{}",
                    format!(r#"["", "één", "more than a few words"][{index}]"#),
                )
            }
            4 | 5 => ("{:#x}", value),
            _ => ("{}", value),
        }
    }

    fn c_print(&mut self, macro_name: &str) -> String {
        let (mut format, mut arguments) = (self.name("line"), String::new());
        for _ in 0..self.random.u32(1..=3) {
            let ty = self.pick(&Type::COMMON);
            let length = match ty.bits {
                8 => "hh",
                16 => "h",
                32 => "",
                _ => "ll",
            };
            let conversion = if ty.signed {
                "d"
            } else {
                self.pick(&["u", "x"])
            };
            format += &format!(" %{length}{conversion}");
            // The CPU's side is always variadic, and Rust leaves C's promotions to the caller.
            let promoted = ty.with_bits(ty.bits.max(32));
            arguments += &format!(", {}", ty.cast(&self.printed(ty), promoted));
        }
        format!("{macro_name}!(\"{format}\\n\"{arguments})")
    }

    fn printed(&mut self, ty: Type) -> String {
        let spread = self.pick(&[Spread::Uniform, Spread::Divergent, Spread::Divergent]);
        let depth = self.random.u32(0..=2);
        self.expression(ty, spread, depth)
    }
}
