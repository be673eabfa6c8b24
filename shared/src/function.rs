//! What joins the two sides of a user's host function.

/// A function that kernels can call. `wavelibc::host_functions!` declares one, and its `serve`
/// makes this from a closure.
pub trait HostFunction: Send + Sync + 'static {
    /// The declaration's text, as in `lookup(u32,)->f32`.
    #[doc(hidden)]
    fn signature(&self) -> &'static str;

    /// Decodes the arguments, runs the function and passes on its encoded result, or gives an
    /// [error number](crate::call::errno).
    #[doc(hidden)]
    fn run(&self, arguments: &[u8], reply: &mut dyn FnMut(&[u8])) -> Result<(), u32>;
}
