//! The searches of sixteen bytes at a time agree with the standard library's.

use proptest::prelude::*;
use toolsift::value::search::{equals, is_between, lines, position};

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn lines_from_either_end(text in "[aé\r\n]{0,40}") {
        prop_assert!(lines(&text).eq(text.lines()));
        prop_assert!(lines(&text).rev().eq(text.lines().rev()));
    }

    #[test]
    fn first_wanted_byte(bytes: Vec<u8>, first in 0..250_u8, other: u8) {
        let expected = bytes.iter().position(|byte| (first..=first + 5).contains(byte) || *byte == other);
        prop_assert_eq!(position(&bytes, |it| is_between(it, first, first + 5) | equals(it, other)), expected);
    }
}
