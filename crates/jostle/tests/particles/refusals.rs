//! Bad input gets an error that names it, and spoils nothing.

use jostle::{ParticleError, Particles};

const ROW: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]];

fn message<T>(result: Result<T, ParticleError>) -> String {
    result.err().unwrap().to_string()
}

#[test]
fn the_first_position_that_is_not_finite_is_named_by_every_search() {
    for (bad, skin) in [(f32::NAN, 0.0), (f32::NAN, 0.5), (f32::NEG_INFINITY, 0.5)] {
        let mut positions: Vec<_> = (0..70_000).map(|x| [x as f32, 0.0]).collect();
        let radii = vec![0.5; positions.len()];
        let mut particles = Particles::<f32, 2>::new();
        particles.set_period([None, Some(9.0)]).unwrap();
        particles.set_skin(skin).unwrap();
        let before = particles
            .pairs_touching(&positions, &radii)
            .unwrap()
            .to_vec();
        positions[40_000][1] = bad;
        positions[69_999][0] = bad;

        let error = particles.pairs_touching(&positions, &radii).unwrap_err();
        assert!(matches!(
            error,
            ParticleError::NonFinitePosition { index: 40_000, .. }
        ));
        let expected =
            |argument: &str| format!("{argument}[40000] has a coordinate that is not finite");
        assert_eq!(
            message(particles.pairs_within(&positions, 1.0)),
            expected("positions")
        );
        assert_eq!(
            message(particles.neighbors_within(&positions, 1.0)),
            expected("positions")
        );
        assert_eq!(
            message(particles.nearest(&positions, 1)),
            expected("positions")
        );
        assert_eq!(
            message(particles.spatial_order(&positions)),
            expected("positions")
        );
        assert_eq!(
            message(particles.nearest_to(&ROW, &positions, 1)),
            expected("queries")
        );
        assert_eq!(
            message(particles.pairs_between(&ROW, &positions, 1.0)),
            expected("second")
        );

        positions[40_000][1] = 0.0;
        positions[69_999][0] = 69_999.0;
        assert!(particles.pairs_touching(&positions, &radii).unwrap() == before);
        assert_eq!(particles.skin_rebuilds(), u64::from(skin > 0.0));
    }
}

#[test]
fn bad_radii_and_lengths_are_named() {
    let mut particles = Particles::<f32, 2>::new();
    for bad in [-1e-30, f32::NAN, f32::INFINITY] {
        let error = particles
            .pairs_touching(&ROW, &[0.5, -0.0, bad, bad])
            .unwrap_err();
        assert!(
            matches!(error, ParticleError::InvalidRadius { index: 2, .. }),
            "{error}"
        );
        assert!(message(particles.pairs_within(&ROW, bad)).starts_with("the distance is"));
        assert!(message(particles.neighbors_within(&ROW, bad)).starts_with("the distance is"));
        assert!(message(particles.set_skin(bad)).starts_with("the skin is"));
    }
    assert_eq!(
        message(particles.pairs_touching(&ROW, &[0.5; 3])),
        "radii has 3 radii for 4 positions"
    );
    assert_eq!(
        message(particles.pairs_touching_between(&ROW, &[0.5; 4], &ROW[..1], &[-1.0])),
        "second_radii[0] is -1, but a radius must be finite and not negative"
    );
}

#[test]
fn a_bad_period_leaves_the_old_one() {
    let mut particles = Particles::<f32, 2>::new();
    particles.set_period([Some(4.0), None]).unwrap();
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let error = particles.set_period([Some(50.0), Some(bad)]).unwrap_err();
        assert!(matches!(
            error,
            ParticleError::InvalidPeriod { axis: 1, .. }
        ));
    }
    assert_eq!(particles.pairs_within(&ROW, 1.0).unwrap().len(), 4);
}

#[test]
fn a_reach_of_half_a_period_is_refused_and_one_just_under_is_not() {
    let mut particles = Particles::<f32, 2>::new();
    particles.set_period([Some(9.0), Some(4.0)]).unwrap();
    particles.set_skin(3.0).unwrap();
    let error = particles.pairs_within(&ROW, 2.0).unwrap_err();
    assert!(matches!(
        error,
        ParticleError::ReachTooLong {
            axis: 1,
            reach: 2.0,
            period: 4.0,
            ..
        }
    ));
    assert_eq!(particles.neighbors_within(&ROW, 2.0).unwrap_err(), error);
    assert_eq!(
        particles
            .pairs_touching(&ROW, &[0.5, 0.0, 1.5, 0.0])
            .unwrap_err(),
        error
    );
    assert_eq!(
        particles
            .pairs_touching_between(&ROW, &[0.5; 4], &ROW, &[1.5; 4])
            .unwrap_err(),
        error
    );
    assert_eq!(
        particles
            .pairs_within(&ROW, 2_f32.next_down())
            .unwrap()
            .len(),
        3
    );
    assert_eq!(
        particles
            .pairs_touching(&ROW, &[0.25, 0.0, 1.5, 0.0])
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn the_limit_counts_true_pairs_and_says_how_to_raise_it() {
    // The first goes through the tree, the second through a grid, and the third through both.
    for (side, stragglers) in [(5, 0), (60, 0), (60, 20)] {
        let lattice = (0..side * side).map(|at| [(at % side) as f32, (at / side) as f32]);
        let far = (0..stragglers).map(|at| [at as f32, 1e6]);
        let positions: Vec<_> = lattice.chain(far).collect();
        let pairs = 2 * side * (side - 1) + stragglers.max(1) - 1;
        for skin in [0.0, 2.0] {
            let mut particles = Particles::<f32, 2>::new();
            particles.set_skin(skin).unwrap();
            particles.set_pair_limit(pairs - 1);
            let error = particles.pairs_within(&positions, 1.0).unwrap_err();
            assert!(
                matches!(error, ParticleError::TooManyPairs { limit, .. } if limit == pairs - 1)
            );
            assert!(error.to_string().contains("set_pair_limit"));
            assert_eq!(
                particles.neighbors_within(&positions, 1.0).unwrap_err(),
                error
            );
            assert_eq!(particles.nearest(&positions, 3).unwrap_err(), error);

            particles.set_pair_limit(pairs);
            assert_eq!(
                particles.pairs_within(&positions, 1.0).unwrap().len(),
                pairs
            );
            assert_eq!(
                particles
                    .neighbors_within(&positions, 1.0)
                    .unwrap()
                    .indices()
                    .len(),
                2 * pairs
            );
        }
    }
}

#[test]
fn one_question_mark_serves_for_all_errors() {
    let search = || -> Result<usize, jostle::Error> {
        Ok(Particles::<f32, 2>::new().pairs_within(&ROW, -1.0)?.len())
    };
    assert!(matches!(
        search(),
        Err(jostle::Error::Particles(
            ParticleError::InvalidLength { .. }
        ))
    ));
}
