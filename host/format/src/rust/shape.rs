//! The names in a derived struct or variant.

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(super) id: u64,
    pub(super) name: Box<str>,
    pub(super) len: usize,
    /// Empty if the fields are numbered.
    pub(super) field_names: Vec<String>,
}

impl Shape {
    /// Parses `Name`, `Name(_,_)` or `Name{x,y}`.
    pub(crate) fn parse(id: u64, text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        let (name, len, field_names) = if let Some((name, fields)) = text.split_once('{') {
            let names: Vec<_> = fields
                .strip_suffix('}')?
                .split_terminator(',')
                .map(String::from)
                .collect();
            (name, names.len(), names)
        } else if let Some((name, fields)) = text.split_once('(') {
            (
                name,
                fields.strip_suffix(')')?.split_terminator(',').count(),
                Vec::new(),
            )
        } else {
            (text, 0, Vec::new())
        };
        Some(Self {
            id,
            name: name.into(),
            len,
            field_names,
        })
    }
}
