use proptest::prelude::*;
use toolsift::sort;

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn agrees_with_the_standard_stable_sort(keys in prop::collection::vec(0..8_u8, 0..100)) {
        let mut ours: Vec<(usize, u8)> = keys.into_iter().enumerate().collect();
        let mut standard = ours.clone();
        sort::by_key(&mut ours, |item| item.1);
        standard.sort_by_key(|item| item.1);
        prop_assert_eq!(ours, standard);
    }
}
