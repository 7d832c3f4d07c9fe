//! A verb's exit code.

/// How a command ends, when it does not end in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    AllIsWell,
    Finding,
    /// An exit code that another tool expects, or that another process gave.
    Code(u8),
}

impl Status {
    pub(super) fn finding_if(is_found: bool) -> Self {
        if is_found { Self::Finding } else { Self::AllIsWell }
    }
}
