use toolsift::record::canonical::{encode, encode_unordered};
use toolsift::value::Value;

use super::json;

#[test]
fn numbers_are_written_as_python_writes_them() {
    let table = [
        (-0.0, "0"),
        (-12.0, "-12"),
        (0.1, "0.1"),
        (0.0001, "0.0001"),
        (0.00001234, "1.234e-05"),
        (-1e-7, "-1e-07"),
        (9007199254740991.0, "9007199254740991"),
        (9007199254740992.0, "9007199254740992.0"),
        (9.5e15, "9500000000000000.0"),
        (1e16, "1e+16"),
        (f64::MAX, "1.7976931348623157e+308"),
        (5e-324, "5e-324"),
        // Exactly between two shortest forms, so the tie goes to the even digit.
        (2_f64.powi(-25), "2.9802322387695312e-08"),
    ];
    for (number, expected) in table {
        assert_eq!(encode(&Value::Number(number)).as_deref(), Some(expected));
    }
}

#[test]
fn what_json_cannot_hold_is_refused() {
    for value in [Value::Number(f64::NAN), Value::Number(f64::INFINITY), Value::BrokenText("x".into()), Value::Opaque] {
        assert_eq!(encode(&Value::Array(vec![value])), None);
    }
}

#[test]
fn the_byte_limit_is_inclusive() {
    let [fits, too_long] = [65_534, 65_535].map(|length| "x".repeat(length));
    assert!(encode(&fits.as_str().into()).is_some());
    assert!(encode(&too_long.as_str().into()).is_none());
    assert!(encode_unordered(&[fits[2..].into()]).is_some());
    assert!(encode_unordered(&[fits[1..].into()]).is_none());
}

#[test]
fn the_last_of_repeated_names_counts() {
    assert_eq!(encode(&json(r#"{"b": 1, "a": 2, "b": 3}"#)).unwrap(), r#"{"a":2,"b":3}"#);
}
