//! Pictures, read back as XML and as pixels.

use jostle::{Aabb2, Body, DVec2, Shape, Vec2, World};
use jostle_draw::{Chart, DrawError, Drawing, HeatMap, Picture};
use resvg::tiny_skia::Pixmap;

fn ball(x: f32, y: f32) -> Body {
    Body::new(Shape::circle(1.0).unwrap(), Vec2::new(x, y))
}

fn world_of(bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::new();
    bodies
        .into_iter()
        .for_each(|body| _ = world.insert(body).unwrap());
    world.detect().unwrap();
    world
}

/// The centre of each circle in the group of one state.
fn circles(svg: &str, state: &str) -> Vec<[f32; 2]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let group = document
        .descendants()
        .find(|node| node.attribute("class") == Some(state));
    let circles = group
        .into_iter()
        .flat_map(|group| group.children())
        .filter(|node| node.has_tag_name("circle"));
    circles
        .map(|circle| ["cx", "cy"].map(|name| circle.attribute(name).unwrap().parse().unwrap()))
        .collect()
}

fn texts(picture: &Picture) -> Vec<String> {
    let svg = picture.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| Some(node.text()?.to_owned()))
        .collect()
}

#[test]
fn each_body_is_drawn_in_its_state() {
    let plain = [0.0, 1.0, 5.0, 7.0, 12.0].map(|x| ball(x, 0.0));
    let world = world_of(plain.into_iter().chain([
        ball(12.0, 1.0).with_sensor(true),
        ball(0.0, 0.0).with_active(false),
    ]));
    let svg = jostle_draw::svg(&world);
    for (state, count) in [
        ("overlapping", 2),
        ("touching", 2),
        ("free", 1),
        ("sensor", 1),
        ("inactive", 1),
    ] {
        assert_eq!(circles(&svg, state).len(), count, "{state}");
        assert!(texts(&Drawing::of(&world).picture()).contains(&state.to_owned()));
    }
}

#[test]
fn y_points_up_unless_asked() {
    let world = world_of([ball(0.0, 0.0), ball(0.0, 10.0)]);
    for y_points_down in [false, true] {
        let found = circles(
            &Drawing::of(&world)
                .with_y_down(y_points_down)
                .picture()
                .to_svg(),
            "free",
        );
        assert_eq!(found[1][1] > found[0][1], y_points_down);
    }
}

#[test]
fn users_text_stays_text() {
    let text = "</text><script>&\"'";
    let world = world_of([ball(0.0, 0.0)]);
    let drawing = Drawing::of(&world)
        .with_title(text)
        .with_labels(|_, _| text.to_owned());
    let chart = Chart::new(text, text, text).with_line(text, [[0.0, 1.0]]);
    let heat = HeatMap::from_fn(Aabb2::default(), 1, 1, |_, _| None)
        .with_title(text)
        .with_scale(1.0, text);
    for (picture, count) in [
        (drawing.picture(), 2),
        (chart.picture(), 4),
        (heat.picture(), 2),
    ] {
        assert_eq!(
            texts(&picture)
                .iter()
                .filter(|found| *found == text)
                .count(),
            count
        );
    }
}

#[test]
fn a_heat_map_has_its_colours_in_place() {
    let heat = HeatMap::from_fn(Aabb2::new([0.0, 0.0], [2.0, 2.0]), 2, 2, |x, y| {
        (x == 0).then_some(y as f32)
    });
    let pixels = Pixmap::decode_png(&heat.picture().to_png().unwrap()).unwrap();
    let color = |x, y| {
        pixels
            .pixel(x, y)
            .map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
            .unwrap()
    };
    assert_eq!(
        [color(250, 250), color(250, 750), color(750, 250)],
        [HeatMap::color(1.0), HeatMap::color(0.0), [255; 3]]
    );
}

#[test]
fn empty_and_extreme_input_still_makes_a_picture() {
    let far = world_of([ball(f32::MIN, 0.0), ball(f32::MAX, 1e-40)]);
    let chart = Chart::new("", "", "")
        .with_log_axes(true, false)
        .with_points("", [[f64::NAN, 1.0], [-1.0, f64::INFINITY]]);
    let heat = HeatMap::from_fn(Aabb2::new([f32::NAN, 0.0], [1.0, 1.0]), 0, 0, |_, _| None);
    for picture in [
        Drawing::of(&World::new()).picture(),
        Drawing::of(&far).with_regions(true).picture(),
        chart.picture(),
        heat.picture(),
    ] {
        assert!(!picture.to_svg().contains("NaN") && !picture.to_svg().contains("inf"));
        assert!(picture.to_png().unwrap().starts_with(b"\x89PNG"));
    }
    assert!(matches!(
        chart.picture().save("chart.bmp"),
        Err(DrawError::UnknownFormat(_))
    ));
}

#[test]
fn a_heat_maps_axes_and_marks_stand_where_their_points_are() {
    for y_points_down in [false, true] {
        let door = (
            "<door>".to_owned(),
            vec![Vec2::new(4.0, 2.0), Vec2::new(4.0, 6.0)],
        );
        let heat = HeatMap::from_fn(Aabb2::new([0.0, 0.0], [20.0, 10.0]), 1, 1, |_, _| None)
            .with_y_down(y_points_down)
            .with_axes("m", DVec2::new(500_001.0, 5_800_001.0))
            .with_marks("exit", [0, 200, 0], [door])
            .with_marks("unused", [0; 3], []);
        let picture = heat.picture();
        let pixels = Pixmap::decode_png(&picture.to_png().unwrap()).unwrap();
        let on_the_door = heat.pixel(Vec2::new(4.0, 3.0));
        let color = pixels
            .pixel(on_the_door.x as u32, on_the_door.y as u32)
            .unwrap();
        assert_eq!([color.red(), color.green(), color.blue()], [0, 200, 0]);

        let svg = picture.to_svg();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let find = |text: &str| {
            document
                .descendants()
                .find(|node| node.text() == Some(text))
        };
        let place = |text: &str, axis: &str| {
            find(text)
                .unwrap()
                .attribute(axis)
                .unwrap()
                .parse::<f32>()
                .unwrap()
        };
        let expected = heat.pixel(Vec2::new(9.0, 3.0));
        assert!((place("500010", "x") - expected.x).abs() < 0.1);
        assert!((place("5800004", "y") - expected.y).abs() < 5.0);
        assert!(
            ["<door>", "exit", "2 m", "y, m"]
                .map(find)
                .iter()
                .all(Option::is_some)
        );
        assert!(find("unused").is_none());
    }
}
