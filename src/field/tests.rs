//! The force pass against closed forms, a naive sum, and itself under every width and thread count.

use pulp::Arch;

use super::forces::DIRECT_LIMIT;
use super::{Forces, Source};
use crate::math::random::Random;
use crate::math::{Vec3, level, planar};
use crate::model::{Field, PairForce, Profile};

fn at(x: f64, y: f64) -> Source {
    Source { position: level([x, y]), inertia: 1.0, mass: 1.0, charge: 1.0, moment: 1.0 }
}

/// Unequal bodies of both signs in a square of side 2. Some have no charge.
fn cloud(count: usize) -> Vec<Source> {
    let mut random = Random::new(count as u64, 0);
    let body = |index| Source {
        position: level([random.range(-1.0, 1.0), random.range(-1.0, 1.0)]),
        inertia: random.range(1.0, 2.0),
        mass: random.range(0.5, 2.0),
        charge: if index % 7 == 6 { 0.0 } else { random.range(-1.0, 1.0) },
        moment: random.range(-1.0, 1.0),
    };
    (0..count).map(body).collect()
}

/// Gravity alone, charge alone and dipoles alone, each with a constant of 2.
fn each_force(theta: f64, softening: f64, cutoff: f64) -> [Field; 3] {
    let force = Some(PairForce { constant: 2.0, softening, cutoff });
    let none = Field { theta, ..Field::new(1.0) };
    [
        Field { gravity: force, ..none },
        Field { coulomb: force, ..none },
        Field { magnetic: force, ..none },
    ]
}

fn all_forces(theta: f64, softening: f64, cutoff: f64) -> Field {
    let [first, second, third] = each_force(theta, softening, cutoff);
    Field { coulomb: second.coulomb, magnetic: third.magnetic, ..first }
}

fn solve(field: &Field, sources: &[Source]) -> (Vec<[f64; 2]>, f64) {
    solve_with(&mut Forces::default(), field, sources)
}

fn solve_with(forces: &mut Forces, field: &Field, sources: &[Source]) -> (Vec<[f64; 2]>, f64) {
    let (law, mut pulls) = ((field, Profile::Simple2d.space()), Vec::new());
    forces.accelerate(law, sources, &mut pulls);
    (pulls.into_iter().map(planar).collect(), forces.potential_energy(law, sources))
}

fn bits((accelerations, energy): (Vec<[f64; 2]>, f64)) -> Vec<u64> {
    accelerations.into_iter().flatten().chain([energy]).map(f64::to_bits).collect()
}

/// The rms over bodies of the relative error.
fn rms_error(found: &[[f64; 2]], exact: &[[f64; 2]]) -> f64 {
    let error = |(a, b): (&[f64; 2], &[f64; 2])| {
        let error = libm::hypot(a[0] - b[0], a[1] - b[1]);
        if error == 0.0 { 0.0 } else { libm::pow(error / libm::hypot(b[0], b[1]), 2.0) }
    };
    (found.iter().zip(exact).map(error).sum::<f64>() / exact.len() as f64).sqrt()
}

/// The tree's rms force error and relative energy error.
fn tree_errors(field: &Field, sources: &[Source]) -> (f64, f64) {
    let (found, exact) = (solve(field, sources), solve(&Field { theta: 0.0, ..*field }, sources));
    (rms_error(&found.0, &exact.0), (found.1 / exact.1 - 1.0).abs())
}

#[test]
fn a_pair_follows_each_law() {
    let first = Source { inertia: 4.0, mass: 3.0, charge: 5.0, moment: 7.0, ..at(1.0, 1.0) };
    let second = Source { inertia: 8.0, mass: 2.0, charge: 3.0, moment: -1.0, ..at(4.0, 5.0) };
    // With r = 5, a softening of 12 makes R = 13.
    for (softening, big_r) in [(0.0, 5.0), (12.0, 13.0)] {
        let laws = [(-2.0 * 6.0, 1.0), (2.0 * 15.0, 1.0), (2.0 * -7.0, 3.0)];
        for (field, (product, power)) in each_force(0.5, softening, 0.0).iter().zip(laws) {
            let (found, energy) = solve(field, &[first, second]);
            let push = [3.0, 4.0].map(|d| product * d / libm::pow(big_r, power + 2.0));
            assert!(rms_error(&found, &[push.map(|f| -f / 4.0), push.map(|f| f / 8.0)]) < 1e-15);
            assert!((energy * power * libm::pow(big_r, power) / product - 1.0).abs() < 1e-15);
        }
    }
}

#[test]
fn inside_the_cutoff_there_is_no_force_and_the_energy_is_level() {
    for field in each_force(0.5, 0.25, 2.0) {
        let edge = solve(&field, &[at(0.0, 0.0), at(2.0, 0.0)]);
        assert_ne!(edge.0[0][0], 0.0);
        for x in [0.0, 1.0, 1.999] {
            assert_eq!(solve(&field, &[at(0.0, 0.0), at(x, 0.0)]), (vec![[0.0; 2]; 2], edge.1));
        }
    }
}

#[test]
fn a_body_without_strength_is_absent_and_a_pinned_one_only_acts() {
    let (field, mut sources) = (all_forces(0.5, 0.0, 0.0), cloud(700));
    let mut expected = solve(&field, &sources);
    sources.push(Source { mass: 0.0, charge: 0.0, moment: 0.0, ..at(0.1, 0.1) });
    expected.0.push([0.0; 2]);
    sources[0].inertia = f64::INFINITY;
    expected.0[0] = [0.0; 2];
    assert_eq!(solve(&field, &sources), expected);
    assert_eq!(solve(&field, &[]), (vec![], 0.0));
}

#[test]
fn the_direct_sum_is_the_sum_of_its_pairs_and_keeps_momentum() {
    let (field, sources) = (all_forces(0.0, 0.01, 0.1), cloud(61));
    let (mut expected, mut energy) = (vec![[0.0; 2]; sources.len()], 0.0);
    for (i, j) in (0..sources.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let pair = solve(&field, &[sources[i], sources[j]]);
        energy += pair.1;
        for (body, a) in [i, j].into_iter().zip(pair.0) {
            expected[body] = [expected[body][0] + a[0], expected[body][1] + a[1]];
        }
    }
    let found = solve(&field, &sources);
    assert!(rms_error(&found.0, &expected) < 1e-14 && (found.1 / energy - 1.0).abs() < 1e-13);

    let sources = cloud(1001);
    let found = solve(&field, &sources).0;
    for axis in 0..2 {
        let pushes = sources.iter().zip(&found).map(|(source, a)| source.inertia * a[axis]);
        assert!(pushes.clone().sum::<f64>().abs() < 1e-15 * pushes.map(f64::abs).sum::<f64>());
    }
}

#[test]
fn force_is_the_downhill_slope_of_the_energy() {
    let (sources, step) = (cloud(20), 1e-6);
    for field in each_force(0.5, 0.2, 0.4) {
        let energy = |shift: f64| {
            let mut moved = sources.clone();
            moved[3].position[0] += shift;
            solve(&field, &moved).1
        };
        let force = sources[3].inertia * solve(&field, &sources).0[3][0];
        assert!(((energy(-step) - energy(step)) / (2.0 * step) / force - 1.0).abs() < 1e-6);
    }
}

#[test]
fn small_worlds_are_exact_whatever_theta() {
    let errors = |count| tree_errors(&each_force(1.0, 0.0, 0.0)[0], &cloud(count));
    assert_eq!(errors(DIRECT_LIMIT), (0.0, 0.0));
    assert!(errors(DIRECT_LIMIT + 1).0 > 0.0);
}

#[test]
fn the_tree_agrees_with_the_direct_sum() {
    let sources = cloud(3000);
    for (softening, cutoff) in [(0.0, 0.0), (0.05, 0.0), (0.0, 0.05), (0.02, 0.7)] {
        for field in each_force(0.5, softening, cutoff) {
            let (force, energy) = tree_errors(&field, &sources);
            // Mixed signs cancel most of the force, and not the error.
            let allowed = if field.gravity.is_some() { 5e-3 } else { 2e-2 };
            assert!(force < allowed && energy < 5e-3, "{force} {energy} {field:?}");
            // With nothing approximated, a pair missed or counted twice would show.
            let (force, energy) = tree_errors(&Field { theta: 1e-9, ..field }, &sources);
            assert!(force < 1e-12 && energy < 1e-11, "{force} {energy} {field:?}");
        }
    }
}

#[test]
fn a_far_clump_is_right_to_second_order() {
    // The probe has the opposite sign, so it is a group by itself. What quadrupoles leave out falls
    // eightfold as the distance doubles; a wrong second-order term would fall fourfold.
    let clump = cloud(600).into_iter().map(|source| {
        let [x, y] = planar(source.position);
        at(x * x, 0.5 * y * y + 0.3 * x * x)
    });
    for kind in 0..3 {
        for softening in [0.0, 1.0] {
            let error = |distance: f64| {
                let probe = at(0.8 * distance, 0.6 * distance);
                let mut sources = vec![Source { mass: -1.0, charge: -1.0, moment: -1.0, ..probe }];
                sources.extend(clump.clone());
                let [tree, exact] = [0.5, 0.0].map(|theta| {
                    solve(&each_force(theta, softening * distance, 0.0)[kind], &sources).0
                });
                rms_error(&tree[..1], &exact[..1])
            };
            let ratio = error(100.0) / error(200.0);
            assert!((7.0..9.0).contains(&ratio), "{ratio} for force {kind}");
        }
    }
}

#[test]
fn the_tree_errs_only_by_the_share_of_what_is_spread_out() {
    let mut sources = cloud(3000);
    sources.push(Source { mass: 1e12, ..at(0.3, -0.2) });
    let (force, _) = tree_errors(&each_force(0.5, 0.0, 0.0)[0], &sources);
    assert!(force < 1e-5, "{force}");
}

#[test]
fn the_tree_exerts_nothing_inside_the_cutoff() {
    let sources = cloud(2000);
    for field in each_force(1.0, 0.0, 3.0) {
        assert_eq!(solve(&field, &sources).0, vec![[0.0; 2]; 2000]);
        assert!(tree_errors(&field, &sources).1 < 1e-11);
    }
}

#[test]
fn threads_vector_widths_and_earlier_calls_change_no_bit() {
    let mut widths = vec![Arch::Scalar, Arch::new()];
    #[cfg(target_arch = "x86_64")]
    widths.extend(pulp::x86::V3::try_new().map(Arch::V3));
    for (count, theta) in [(5, 0.5), (203, 0.0), (3000, 0.5)] {
        let (field, sources) = (all_forces(theta, 0.01, 0.03), cloud(count));
        let expected = bits(solve(&field, &sources));
        for (&arch, threads) in widths.iter().flat_map(|arch| [(arch, 1), (arch, 2), (arch, 5)]) {
            let mut forces = Forces::new(threads);
            forces.arch = arch;
            solve_with(&mut forces, &all_forces(0.9, 0.0, 0.0), &cloud(900));
            assert!(bits(solve_with(&mut forces, &field, &sources)) == expected, "{arch:?}");
        }
    }
}

#[test]
fn powers_of_two_scale_exactly() {
    for (count, length) in
        [(30, 2.0), (900, 0.5), (900, libm::exp2(-41.0)), (900, libm::exp2(63.0))]
    {
        let sources = cloud(count);
        let grow = |source: &Source| Source {
            position: source.position.map(|x| x * length),
            inertia: 2.0 * source.inertia,
            mass: 4.0 * source.mass,
            charge: 4.0 * source.charge,
            moment: 4.0 * length * source.moment,
        };
        let (found, energy) = solve(&all_forces(0.5, 0.01, 0.03), &sources);
        let found = found.iter().map(|a| a.map(|a| a * 8.0 / (length * length))).collect();
        let grown: Vec<_> = sources.iter().map(grow).collect();
        let scaled = solve(&all_forces(0.5, 0.01 * length, 0.03 * length), &grown);
        assert!(bits(scaled) == bits((found, energy * 16.0 / length)), "{length}");
    }
}

#[test]
fn awkward_layouts_agree_with_the_direct_sum() {
    type Layout = fn(usize, [f64; 2]) -> [f64; 2];
    let layouts: [(&str, Layout); 7] = [
        ("stacks", |i, _| [(i % 3) as f64, (i % 3 / 2) as f64]),
        ("a stack in a cloud", |i, p| if i % 2 == 0 { [0.1, 0.2] } else { p }),
        ("neighbouring numbers", |i, _| [1.0 + (i % 2) as f64 * f64::EPSILON, 0.0]),
        ("a line", |_, p| [p[0], 3.0]),
        ("far from the origin", |_, p| [p[0] + 1e12, p[1] - 1e12]),
        ("every scale", |i, p| [1.0, p[1]].map(|x| x * libm::exp2(i as f64 - 1100.0))),
        ("escapers", |i, p| {
            [*[1e30, -1e149, f64::MAX, f64::INFINITY, f64::NAN].get(i).unwrap_or(&p[0]), p[1]]
        }),
    ];
    for (name, layout) in layouts {
        let mut sources = cloud(1300);
        for (index, source) in sources.iter_mut().enumerate() {
            source.position = level(layout(index, planar(source.position)));
        }
        for field in [0.0, 0.01].into_iter().flat_map(|soft| each_force(0.2, soft, 0.0)) {
            let (found, energy) = solve(&field, &sources);
            assert!(found.iter().flatten().chain([&energy]).all(|x| x.is_finite()), "{name}");
            // Lopsided cells have large octupoles, but what they leave out must still fall as θ³.
            for theta in [0.2, 0.02, 0.002] {
                let (force, energy) = tree_errors(&Field { theta, ..field }, &sources);
                let allowed = 4.0 * theta * theta * theta;
                assert!(force < allowed && energy < allowed, "{name}: {force} {energy} {theta}");
            }
        }
    }
}

#[test]
fn an_outlier_or_a_heap_leaves_the_tree_in_shape() {
    let count_cells = |sources: &[Source]| {
        let mut forces = Forces::default();
        let law = (&each_force(0.5, 0.0, 0.0)[0], Profile::Simple2d.space());
        forces.cells(law, sources).len()
    };
    let mut sources = cloud(3000);
    let plain = count_cells(&sources);
    sources.push(at(1e100, 1e100));
    assert_eq!(count_cells(&sources), plain + 2);
    assert_eq!(count_cells(&vec![at(1.0, 2.0); 100_000]), 1);
}

#[test]
fn a_warm_pass_allocates_nothing() {
    for count in [3, 3000] {
        let (field, sources) = (all_forces(0.5, 0.0, 0.0), cloud(count));
        let mut forces = Forces::default();
        let mut pulls: Vec<Vec3> = Vec::new();
        let mut pass = || {
            forces.accelerate((&field, Profile::Simple2d.space()), &sources, &mut pulls);
            assert_eq!(pulls.len(), count);
        };
        pass();
        assert_eq!(allocation_counter::measure(pass).count_total, 0);
    }
}

#[test]
fn the_octree_approaches_the_exact_sum_as_the_cube_of_theta_on_any_threads() {
    let mut random = Random::new(3, 0);
    let sources: Vec<_> =
        cloud(2500).into_iter().map(|own| Source { position: random.gaussian(3), ..own }).collect();
    for field in &each_force(0.0, 0.01, 0.0)[..2] {
        let pulls = |theta: f64, threads: usize| {
            let mut pulls = Vec::new();
            Forces::new(threads).accelerate(
                (&Field { theta, ..*field }, Profile::Simple3d.space()),
                &sources,
                &mut pulls,
            );
            pulls
        };
        let (exact, own) = (pulls(0.0, 1), &sources[1]);
        let naive = sources.iter().map(|other| {
            let (apart, product) = (
                own.position - other.position,
                if field.gravity.is_some() {
                    -own.mass * other.mass
                } else {
                    own.charge * other.charge
                },
            );
            apart * (2.0 * product / own.inertia / libm::pow(apart.norm_squared() + 1e-4, 1.5))
        });
        assert!((naive.sum::<Vec3>() - exact[1]).norm() < 1e-12 * exact[1].norm());
        for theta in [0.6, 0.3, 0.15] {
            let found = pulls(theta, 1);
            let squares =
                found.iter().zip(&exact).map(|(a, b)| (a - b).norm_squared()).sum::<f64>();
            let error = (squares / exact.iter().map(Vec3::norm_squared).sum::<f64>()).sqrt();
            assert!(error > 0.0 && error < 0.02 * theta * theta * theta, "{error} at {theta}");
            assert!(found == pulls(theta, 3));
        }
    }
}
