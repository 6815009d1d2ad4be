//! Damaged bytes, also with a checksum that has been made to fit. `fuzz/` goes on from here.

use allocation_counter::measure;
use jostle::*;
use jostle_scenes::Random;

use super::fixtures::{deltas_of, scene};
use crate::on_threads;
use crate::plays::kinds::{Kind, Shapes, on_every_kind};

/// Bit by bit, and so independent of the crate that the product uses.
fn crc32(bytes: &[u8]) -> u32 {
    let step = |crc: u32, _| crc >> 1 ^ (0xedb8_8320 * (crc & 1));
    !bytes
        .iter()
        .fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}

fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32(&bytes).to_le_bytes());
    bytes
}

/// A few bytes overwritten, with the values that lengths, flags and floats are most hurt by.
fn forged(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len() - 8);
        match random.below(5) {
            0 => bytes[at] ^= 1 << random.below(8),
            1 => bytes[at] = random.below(4) as u8,
            2 => bytes[at] = bytes[at].wrapping_add(1),
            3 => bytes[at..at + 4].fill(0xff),
            _ => bytes[at] = random.below(256) as u8,
        }
    }
    resealed(bytes)
}

fn format_error<T>(result: Result<T, Error>) -> FormatError {
    match result {
        Err(Error::Format(error)) => error,
        other => panic!("{:?}", other.err()),
    }
}

#[test]
fn each_kind_of_damage_gets_its_error() {
    type Read = fn(&[u8]) -> Result<(), Error>;
    let world = scene::<Shape, 2, Pose>();
    let save = world.to_bytes();
    let delta = deltas_of(world).remove(1);
    let cases: [(&[u8], usize, Read, Read); 2] = [
        (
            &save,
            12,
            |bytes| World::from_bytes(bytes).map(drop),
            |bytes| WideWorld3::from_bytes(bytes).map(drop),
        ),
        (
            &delta,
            4,
            |bytes| Delta::<Shape>::from_bytes(bytes).map(drop),
            |bytes| Delta::<Shape3>::from_bytes(bytes).map(drop),
        ),
    ];
    for (bytes, name, read, read_as_another) in cases {
        assert_eq!(
            (read(bytes), resealed(bytes.to_vec())),
            (Ok(()), bytes.to_vec())
        );
        for at in 0..bytes.len() {
            assert!(matches!(
                format_error(read(&bytes[..at])),
                FormatError::CutShort { .. }
            ));
            let mut altered = bytes.to_vec();
            altered[at] ^= 1 << (at % 8);
            let error = format_error(read(&altered));
            assert!(at < name + 5 || error == FormatError::Damaged, "{error}");
        }
        assert!(matches!(
            format_error(read(&[bytes, b"\n"].concat())),
            FormatError::TrailingBytes { count: 1, .. }
        ));
        assert!(matches!(
            format_error(read(b"{\"bodies\": []}")),
            FormatError::Foreign { .. }
        ));
        assert_eq!(
            format_error(read_as_another(bytes)).to_string(),
            "the bytes are of another kind of world, a `World`"
        );

        let mut newer = bytes.to_vec();
        newer[name] = 2;
        assert!(matches!(
            format_error(read(&resealed(newer))),
            FormatError::Newer {
                version: 2,
                supported: 1,
                ..
            }
        ));
    }
    assert!(matches!(
        format_error(World::from_bytes(&delta)),
        FormatError::Foreign { .. }
    ));
}

#[test]
fn a_forged_save_is_refused_or_gives_a_world_that_works() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>() {
        let bytes = scene::<S, D, P>().to_bytes();
        let mut random = Random::new(1);
        let mut opened = 0;
        for _ in 0..1500 {
            let bytes = forged(&bytes, &mut random);
            let mut world = None;
            let used = measure(|| world = WorldOf::<S, D, P>::from_bytes(&bytes).ok());
            assert!(
                used.bytes_max < 200 * bytes.len() as u64,
                "{}",
                used.bytes_max
            );
            let Some(mut world) = world else { continue };
            opened += 1;
            world.events();
            world.previous_indices();
            _ = world.at(world.frame() as f64 - 1.5);
            _ = world.detect();
            world.events();
            WorldOf::<S, D, P>::from_bytes(&world.to_bytes()).unwrap();
        }
        assert!((100..1400).contains(&opened), "{opened}");
    }
    on_threads(1, || {
        on_every_kind!(play());
    });
}

#[test]
fn a_forged_delta_is_applied_whole_or_not_at_all() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>() {
        let mut client = WorldOf::<S, D, P>::new();
        let mut random = Random::new(2);
        let mut refused = 0;
        for bytes in deltas_of(scene::<S, D, P>()) {
            let before = client.to_bytes();
            for _ in 0..500 {
                let Ok(delta) = Delta::from_bytes(&forged(&bytes, &mut random)) else {
                    continue;
                };
                let mut client = client.clone();
                if client.follow(&delta).is_ok() {
                    _ = client.detect();
                    WorldOf::<S, D, P>::from_bytes(&client.to_bytes()).unwrap();
                } else {
                    assert!(client.to_bytes() == before);
                    refused += 1;
                }
            }
            client
                .follow(&Delta::from_bytes(&bytes).unwrap())
                .and(client.detect())
                .unwrap();
        }
        assert!(refused > 50, "{refused}");
    }
    on_every_kind!(play());
}

#[test]
fn a_length_that_is_a_lie_allocates_nothing() {
    let mut bytes = b"jostle world\x01\x02".to_vec();
    bytes.extend([0xff; 8].into_iter().chain([0x3f]));
    let used = measure(|| {
        assert!(matches!(
            format_error(World::from_bytes(&bytes)),
            FormatError::CutShort { .. }
        ));
        assert!(World::from_reader(&bytes[..]).is_err());
    });
    assert!(used.bytes_max < 1000, "{}", used.bytes_max);
}
