//! A scenario and its recordings from each format version, which must always open.
//!
//! They are played without simulating: the digests are those of the runs that wrote them, whatever the
//! physics has become since.

use carom::record::{Detail, FORMAT_VERSION, Recording, Verdict};
use carom::{EventKind, Stop, World};

struct Sample {
    scenario: &'static str,
    full: &'static [u8],
    checkpoints: &'static [u8],
    events: usize,
    /// At 0.05 s, at 1.7 s and at the end.
    digests: [&'static str; 3],
}

/// Add one for each new version, and change none.
const SAMPLES: [Sample; FORMAT_VERSION as usize] = [
    Sample {
        scenario: include_str!("samples/v1.toml"),
        full: include_bytes!("samples/v1.carom"),
        checkpoints: include_bytes!("samples/v1-checkpoints.carom"),
        events: 77,
        digests: [
            "4256372cedddd0c8c1c7d53444a7f7ff",
            "55f4e7c57b2a5d41efe6ebb1d796035c",
            "b3c32b27f5f1f3c4375d1d8e9f36ee39",
        ],
    },
    Sample {
        scenario: include_str!("samples/v2.toml"),
        full: include_bytes!("samples/v2.carom"),
        checkpoints: include_bytes!("samples/v2-checkpoints.carom"),
        events: 82,
        digests: [
            "d5bfa8cbe1cb197a4bde9ddbe828c2c6",
            "11c9e1881ef313cbe864d779f6694528",
            "6b24c8fc2c6bda995cca43f0ef33eb11",
        ],
    },
];

#[test]
fn every_format_version_still_plays() {
    for Sample { scenario, full, checkpoints, events, digests } in SAMPLES {
        let mut recording = Recording::from_bytes(full).unwrap();
        let played: Vec<_> = std::iter::from_fn(|| recording.step().unwrap()).collect();
        assert_eq!((played.len(), played[0].kind), (events, EventKind::Strike));
        assert_eq!(recording.state().digest(), digests[2]);
        for (time, digest) in [0.05, 1.7].into_iter().zip(digests) {
            recording.seek(time).unwrap();
            assert_eq!(recording.state().digest(), digest);
        }

        for (bytes, detail) in [(full, Detail::Full), (checkpoints, Detail::Checkpoints)] {
            let mut recording = Recording::from_bytes(bytes).unwrap();
            assert!(recording.check().unwrap().is_empty());
            assert_eq!((recording.detail(), recording.stop()), (detail, Some(Stop::Rest)));
            recording.seek_end().unwrap();
            assert_eq!(recording.state().digest(), digests[2]);
            let worlds = [recording.world().unwrap(), World::from_toml(scenario).unwrap()];
            let ids = worlds.each_ref().map(|world| world.balls().iter().map(carom::Ball::id));
            assert!(ids[0].clone().eq(ids[1].clone()));
        }
    }
}

/// If this fails, the physics or what the solvers remember has changed: raise `PHYSICS_REVISION`.
#[test]
fn a_sample_of_this_physics_revision_simulates_to_the_same_bits() {
    let sandbox = &include_bytes!("samples/v1-sandbox.carom")[..];
    for bytes in
        SAMPLES.iter().flat_map(|sample| [sample.full, sample.checkpoints]).chain([sandbox])
    {
        let verdict = Recording::from_bytes(bytes).unwrap().verify();
        assert!(matches!(verdict, Verdict::Same(1..) | Verdict::Revised(_)), "{verdict}");
    }
}

#[test]
fn every_part_of_a_world_still_plays_from_version_1() {
    let mut recording =
        Recording::from_bytes(&include_bytes!("samples/v1-sandbox.carom")[..]).unwrap();
    for (time, digest) in
        [(0.5, "8e81bcebabd20add8f3a737ebe946277"), (0.25, "574bc6754b74d6124ef3d30af8dc0009")]
    {
        recording.seek(time).unwrap();
        // These digests are from before charges and moments were hashed. Those are compared below.
        let mut state = recording.state();
        assert_ne!(state.digest(), digest);
        state.balls.iter_mut().for_each(|ball| (ball.charge, ball.moment) = (0.0, 0.0));
        assert_eq!(state.digest(), digest);
    }
    let [stored, read] =
        [recording.world().unwrap(), World::from_toml(crate::runs::SANDBOX).unwrap()];
    let parts = |w: &World| {
        format!(
            "{:?}",
            (w.balls(), w.obstacles(), w.field(), w.zones(), w.bonds(), w.thermal(), w.fracture())
        )
    };
    assert_eq!(parts(&stored), parts(&read));
}

#[test]
fn spheres_walls_and_baths_still_play_from_version_2() {
    let mut recording =
        Recording::from_bytes(&include_bytes!("samples/v2-walls.carom")[..]).unwrap();
    assert!(
        recording.world().unwrap()
            == World::from_toml(include_str!("samples/v2-walls.toml")).unwrap()
    );
    assert!(matches!(recording.verify(), Verdict::Same(1..) | Verdict::Revised(_)));
    recording.seek(0.9).unwrap();
    assert_eq!(recording.state().digest(), "5415f855fe77b2f2c059db2958d7c3ae");
    assert_eq!(recording.state().walls[0].velocity.z, -0.25);
}
