//! The site that a record names.

use wavelibc_format::{Site, Sites};
use wavelibc_wire::record::Header;

pub(crate) struct MacroCall<'a> {
    pub(crate) sites: &'a Sites,
    pub(crate) site: &'a Site,
    pub(crate) id: u64,
}

impl<'a> MacroCall<'a> {
    /// `None` if the code object has no such site.
    #[inline]
    pub(crate) fn of(sites: &'a Sites, header: &Header) -> Option<Self> {
        let id = header.site();
        (sites.get(id)).map(|site| Self { sites, site, id })
    }
}
