use super::{analyze, blocking_guard, findings, recorded, verdicts};

/// A script, what an analysis finds in it, and a guard's verdicts on it.
fn check(table: &[(&str, &str, &str)]) {
    for (script, found, judged) in table {
        assert_eq!(findings(&analyze(&recorded(script, "one"))), *found, "{script}");
        assert_eq!(verdicts(&mut blocking_guard(), script, "one"), *judged, "{script}");
    }
}

#[test]
fn failures_with_unknown_answers() {
    check(&[
        ("a! a!", "", ".."),
        ("a! a! a! a!", "RetryLoop Critical [0, 1, 2, 3]", "..wB"),
        ("a! b a! c a!", "RetryLoop Warning [0, 2, 4]", "....w"),
        ("a! a! a a! a! a", "", "......"),
        ("a! b! a! b! a! b!", "RetryLoop Critical [0, 2, 4]; RetryLoop Critical [1, 3, 5]", "....ww"),
        ("a(q=invoce+2024)! a(q=invoice+2024)! a(q=invoices+2024)!", "NearDuplicateLoop Warning [0, 1, 2]", "..w"),
        ("a(id=1)! a(id=2)! a(id=3)! a(id=4)! a(id=5)!", "Thrashing Warning [0, 1, 2, 3, 4]", "....w"),
    ]);
}

#[test]
fn successes_with_unknown_answers_are_suspect_only_to_an_analysis() {
    check(&[
        ("a a a", "Repeat Info [0, 1, 2]", "..."),
        ("a b a b a b", "Cycle Warning [0, 1, 2, 3, 4, 5]", "......"),
        ("a b(n=1) a b(n=2) a b(n=3)", "", "......"),
    ]);
}

#[test]
fn reactions_to_a_failure() {
    check(&[
        ("a(q=invoce+2024)! a(q=invoice+2024)", "Correction Info [0, 1]", ".."),
        ("a! a(id=7)", "Correction Info [0, 1]", ".."),
        ("a(q=invoices)! a(q=shipping+delays)", "NewAttempt Info [0, 1]", ".."),
        ("a(id=1001,repo=handbook)! a(id=1002,repo=handbook)", "NewAttempt Info [0, 1]", ".."),
    ]);
}
