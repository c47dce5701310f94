use proptest::prelude::*;
use sha2::{Digest, Sha256};
use toolsift::filter::{Catalog, Query, Rules};

use super::{Tool, catalog, sentence, tools, vector, without_vectors};

const MODEL: Option<&str> = Some("model");

fn sample() -> (Vec<Tool>, Vec<u8>) {
    let tools: Vec<Tool> = (0..3).map(|n| (format!("tool{n}"), "read".into(), vec![n.into(), 1.0, 2.0])).collect();
    let mut catalog = catalog(&tools);
    catalog.learn(&Query { vector: &[1.0, 1.0, 0.0], ..Query::from("mail the city") }, &[0, 2]);
    catalog.learn_from(&[2, 0]);
    (without_vectors(&tools), catalog.snapshot(MODEL, true).unwrap())
}

fn refuses(catalog: &mut Catalog, bytes: &[u8]) -> bool {
    catalog.restore(bytes, MODEL).is_err() && catalog.dimensions() == 0
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let (tools, good) = sample();
    let mut catalog = catalog(&tools);
    for position in 0..good.len() {
        assert!(refuses(&mut catalog, &good[..position]));
        for bit in 0..8 {
            let mut damaged = good.clone();
            damaged[position] ^= 1 << bit;
            assert!(refuses(&mut catalog, &damaged));
        }
    }
    assert!(!refuses(&mut catalog, &good));
}

#[test]
fn a_forged_checksum_breaks_nothing() {
    let (tools, good) = sample();
    for (position, byte) in (0..good.len() - 8).flat_map(|position| [0, 1, 0x80, 0xff].map(|byte| (position, byte))) {
        let mut forged = good[..good.len() - 8].to_vec();
        forged[position] = byte;
        forged.extend(&Sha256::digest(&forged)[..8]);

        let mut catalog = catalog(&tools);
        let _ = catalog.restore(&forged, MODEL);
        let query = Query { vector: &[1.0, 1.0, 1.0], ..Query::from("read mail") };
        catalog.learn(&query, &[0, 1]);
        assert_eq!(catalog.select(&query, &Rules::default()).matches.len(), 3);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_restored_or_updated_catalog_ranks_as_the_original(
        tools in tools(), text in sentence(), vector in vector(),
        lessons in prop::collection::vec((sentence(), vector(), 0..40_u32), 0..60),
    ) {
        let mut original = catalog(&tools);
        for (text, vector, slot) in &lessons {
            original.learn(&Query { vector, ..Query::from(&**text) }, &[*slot, 0]);
            original.learn_from(&[*slot, 1, slot / 2]);
        }
        let (mut restored, mut updated) = (catalog(&without_vectors(&tools)), catalog(&without_vectors(&tools)));
        restored.restore(&original.snapshot(MODEL, true).unwrap(), MODEL).unwrap();
        updated.reuse_vectors(&original).unwrap();
        updated.reuse_history(&original);

        let rank = |catalog: &Catalog| catalog.rank(&Query { vector: &vector, ..Query::from(&*text) }, &Rules::default());
        prop_assert_eq!(rank(&restored), rank(&original));
        prop_assert_eq!(rank(&updated), rank(&original));
        let select = |catalog: &Catalog| catalog.select(&Query { vector: &vector, ..Query::from(&*text) }, &Rules::default());
        prop_assert_eq!(select(&restored), select(&original));
        prop_assert_eq!(select(&updated), select(&original));
    }
}
