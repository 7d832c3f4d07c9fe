use crate::sandbox::{Sandbox, fixture};

#[test]
fn only_the_exact_bytes_are_valid() {
    let sliding = fixture("samples/sliding-sample.in");
    for valid in ["2 3\nS..\nE..\n", &sliding] {
        Sandbox::new().feed("validate", valid).exits(0);
        Sandbox::new().feed("validate --kattis", valid).exits(42);
    }
    let invalid = [
        ("2 3\r\nS..\r\nE..\r\n", "line 1, column 4, board 1: expected a line end, found a carriage return"),
        ("\u{feff}2 3\nS..\nE..\n", "a byte-order mark"),
        ("2 3\nS..\nE..", "line 3, column 4, board 1: expected a line end, found the end of the file"),
        ("2 3\nS..\nE..\n\n", "line 4, column 1: expected the end of the file"),
        ("02 3\nS..\nE..\n", "expected `2`, found `0`"),
        ("2  3\nS..\nE..\n", "found a space"),
        ("2 3\ns..\nE..\n", "expected `S`, found `s`"),
        ("1 2\nSE\n1 2\nSE\n", "one board a file"),
        (&format!("1 201\nSE{}\n", ".".repeat(199)), "outside 1x1 to 200x200"),
        ("2 3\nXX.\nXX.\n0 0\n", "outside 3x3 to 50x50"),
        (sliding.strip_suffix("0 0\n").unwrap(), "in the closing `0 0`"),
        ("2 3\nS..\nS..\n", "a second start"),
        ("", "the file is empty"),
    ];
    for (text, cause) in invalid {
        Sandbox::new().feed("validate", text).exits(1).says(cause);
        Sandbox::new().feed("validate --kattis", text).exits(43);
    }
    Sandbox::new().run("validate missing.in --kattis").exits(2);
}
