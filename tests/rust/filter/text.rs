use proptest::prelude::*;
use toolsift::filter::limits::MAX_CLAUSES;
use toolsift::filter::text::{Side, clauses, each_word, identifiers, is_identifier, kind_of_literal, spaced, tokens};

fn words(text: &str, side: Side) -> String {
    let mut words = Vec::new();
    each_word(text, side, &mut |word| words.push(word.to_owned()));
    words.join(" ")
}

#[test]
fn text_splits_into_words() {
    for (text, expected) in [
        ("canvas_create-edge.v2", "canvas create edge 2 v2"),
        ("addPerson", "add person addperson"),
        ("XMLHttpRequest", "xml http request xmlhttprequest"),
        ("listIDs", "list ids listids"),
        ("AWSUser", "aws user awsuser"),
        ("what's a café?", "what cafe"),
        ("ﬁle ＲＥＡＤ", "file read"),
        ("İstanbul ΟΔΟΣ οδός", "istanbul οδοσ οδοσ"),
        ("показатьСчёт", "показать счет показатьсчет"),
        ("获取PDF文件", "获取 pdf 文件"),
        ("ｶﾞｲﾄﾞ", "ガイ イド"),
        ("मौसम देखें", "मौसम देखें"),
        ("😀 -- ", ""),
    ] {
        assert_eq!(words(text, Side::Query), expected, "{text}");
    }
}

#[test]
fn only_a_tool_is_also_split_into_single_ideographs() {
    assert_eq!(words("天气", Side::Tool), "天 天气 气");
    assert_eq!(words("天气 猫", Side::Query), "天气 猫");
}

#[test]
fn identifiers_are_told_from_words() {
    assert!(["list_tags", "listTags", "git.log", "s3"].into_iter().all(is_identifier));
    assert!(!["search", "Search", "SEARCH", "_search_", ""].into_iter().any(is_identifier));
}

#[test]
fn names_are_found_in_prose() {
    let text = "First call list_tags, or `getUser`. Then see git.log: it is plain. 请用read_file读取 and déjàVu";
    assert_eq!(identifiers(text).collect::<Vec<_>>(), ["list_tags", "getUser", "git.log", "read_file", "déjàVu"]);
}

#[test]
fn literals_are_recognized() {
    for (token, expected) in [
        ("www.example.com", Some("url")),
        ("~/notes.md", Some("file path")),
        ("/etc/hosts", Some("file path")),
        (r"C:\Users", Some("file path")),
        ("ana@example.com", Some("email")),
        ("2031-05-06T10:00", Some("date")),
        ("Example.COM/a.pdf", Some("url")),
        ("localhost:3000", Some("url")),
        ("src/app.test.ts", Some("file path")),
        (".env", Some("file path")),
        ("Node.js", None),
        ("user.id", None),
        ("3.14", None),
        ("/help", None),
        ("@ana.b", None),
        ("555-0100", None),
    ] {
        assert_eq!(kind_of_literal(token), expected, "{token}");
    }
}

#[test]
fn requests_split_into_clauses() {
    for expected in [
        "Open the page and|take a screenshot",
        "Find it.|After that, mail it to Dr. Who, e.g. by noon. Thank you!",
        "List the red, green and blue ones|then count them",
        "Show the film, the cast, the plot.|Then play it",
        "- read a.txt|- delete it",
        "查天气。|订机票",
    ] {
        let text = expected.replace("|-", "\n-").replace("。|", "。").replace('|', " ");
        assert_eq!(clauses(&text).join("|"), expected);
    }
    assert_eq!(clauses(&"Do this thing. ".repeat(500)).len(), MAX_CLAUSES);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn clauses_lose_no_text(text in "(\\PC|[ .。\n]|then |and get ){0,40}") {
        let (parts, visible) = (clauses(&text), |text: &str| text.split_whitespace().collect::<String>());
        prop_assert!(parts.is_empty() || visible(&parts.concat()) == visible(&text));
    }

    /// Letters are read 16 at a time, but one by one near the end of a text.
    #[test]
    fn the_end_of_a_text_reads_like_its_middle(text in "([a-z]{1,20}|[ `{@A1_.é天]){0,12}") {
        let longer = text.clone() + &" ".repeat(16);
        prop_assert_eq!(words(&text, Side::Tool), words(&longer, Side::Tool));
        prop_assert!(tokens(&text).eq(tokens(&longer)));
        prop_assert!(identifiers(&text).eq(identifiers(&longer)));
    }

    #[test]
    fn any_text_gives_words_that_are_not_empty(text in "(\\PC|[aA1s_天]){0,40}") {
        each_word(&text, Side::Tool, &mut |word| assert!(!word.is_empty() && !word.contains(' ')));
        prop_assert!(!spaced(&text).contains("  "));
    }
}
