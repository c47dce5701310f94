use proptest::prelude::*;
use toolsift::filter::{Query, Rules, SelectLimits};

use super::{Tool, catalog, ranked, sentence, tools, vector};

fn described(descriptions: &[(&str, &str)]) -> Vec<Tool> {
    descriptions.iter().map(|&(name, description)| (name.into(), description.into(), Vec::new())).collect()
}

#[test]
fn a_rare_word_outweighs_a_common_one_however_often_it_is_repeated() {
    let catalog = catalog(&described(&[("a", "file"), ("b", "file"), ("c", "file"), ("d", "archive")]));
    assert_eq!(ranked(&catalog, &Query::from("file file file file archive"), &Rules::default())[0], 3);
}

#[test]
fn a_name_outweighs_a_description() {
    let catalog = catalog(&described(&[("send", "mail"), ("mail", "send")]));
    assert_eq!(ranked(&catalog, &Query::from("the mail"), &Rules::default()), [1, 0]);
}

#[test]
fn a_word_that_begins_alike_counts_for_less_than_the_word_itself() {
    let tools = [("a", "repository"), ("b", "repo"), ("c", "contact"), ("d", "погода"), ("e", "spreadsheet")];
    let catalog = catalog(&described(&tools));
    let found = |text: &str| ranked(&catalog, &Query::from(text), &Rules::default());
    assert_eq!(found("repo"), [1, 0]);
    assert_eq!(found("repositories"), [0, 1]);
    assert_eq!(found("погоду"), [3]);
    assert!(found("content rep read").is_empty());
    assert_eq!(catalog.rank(&Query::from("repo"), &Rules::default())[1].terms, ["repo"]);
}

#[test]
fn a_model_whose_cosines_are_all_high_ranks_like_any_other() {
    let with_offset = |offset: f64| {
        let mut tools = described(&[("a", "mail"), ("b", "file"), ("c", "city"), ("d", "issue")]);
        for (tool, closeness) in tools.iter_mut().zip([0.1, 0.9, 0.5, 0.2]) {
            tool.2 = vec![closeness, 1.0 - closeness, offset];
        }
        ranked(&catalog(&tools), &Query { vector: &[1.0, 0.0, offset], ..Query::from("city") }, &Rules::default())
    };
    assert_eq!(with_offset(0.0), with_offset(4.0));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_limit_gives_the_start_of_the_whole_ranking(
        tools in tools(), text in sentence(), vector in vector(), limit in 0..12_u8,
    ) {
        let (catalog, query) = (catalog(&tools), Query { vector: &vector, ..Query::from(&*text) });
        let whole = catalog.rank(&query, &Rules::default());
        prop_assert!(whole.is_sorted_by(|a, b| a.score >= b.score));
        prop_assert!(whole.first().is_none_or(|best| best.score == 1.0));
        prop_assert!(whole.last().is_none_or(|worst| worst.score >= 0.0));

        let limits = SelectLimits { limit: Some(limit.into()), ..SelectLimits::default() };
        let start = catalog.rank(&query, &Rules { limits, ..Rules::default() });
        prop_assert_eq!(&start[..], &whole[..whole.len().min(limit.into())]);
    }

    #[test]
    fn the_order_of_the_tools_leaves_no_trace(
        (tools, shuffled) in tools().prop_flat_map(|tools| (Just(tools.clone()), Just(tools).prop_shuffle())),
        text in sentence(), vector in vector(),
    ) {
        let query = Query { vector: &vector, ..Query::from(&*text) };
        let by_name = |tools: &[Tool]| -> Vec<(String, f32)> {
            let matches = catalog(tools).rank(&query, &Rules::default());
            matches.iter().map(|found| (tools[found.slot].0.clone(), found.score)).collect()
        };
        prop_assert_eq!(by_name(&tools), by_name(&shuffled));
    }
}
