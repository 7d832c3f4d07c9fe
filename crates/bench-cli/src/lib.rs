//! gridrace.
