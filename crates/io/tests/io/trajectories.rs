//! Tables with the headers of particular programs and data sets.

use jostle::{Vec3, World3};
use jostle_io::{Document, ReadOptions, Remedy};

use crate::{assert_quiet, assert_warns, bounds, parse_with, rows, table};

pub const SUMO: &str = "timestep_time;person_angle;person_id;person_x;person_y;vehicle_angle;vehicle_id;vehicle_x;vehicle_y
0.00;;;;;;;;
0.50;;;;;90.00;car;5.25;-1.5
0.50;0.00;ann;1;2;;;;
";

pub const TRACKMATE: &str =
    "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME,RADIUS
Label,Spot ID,Track ID,X,Y,Z,T,Frame,Radius
Label,Spot ID,Track ID,X,Y,Z,T,Frame,R
,,,(micron),(micron),(micron),(sec),,(micron)
ID10,10,0,1,2,0,0,0,0.5
ID11,11,1,3,4,0,0,0,0.5
ID12,12,0,5,6,0,30,1,0.5
";

pub const INTERACTION: &str =
    "case_id,track_id,frame_id,timestamp_ms,agent_type,x,y,vx,vy,psi_rad,length,width
2.0,1,1,100,car,0,0,1,0,1.5707963,4,2
2.0,P1,1,100,pedestrian/bicycle,9,0,1,0,,,
10.0,1,1,100,car,5,5,1,0,0,4,2
";

fn rounded_bounds(document: &Document) -> Vec<[f32; 4]> {
    let round = |number: f32| (number * 1000.0).round() / 1000.0;
    bounds(document)
        .into_iter()
        .map(|(_, corners)| corners.map(round))
        .collect()
}

#[test]
fn a_vehicle_is_long_along_its_heading() {
    let upright = [-1.0, -2.0, 1.0, 2.0];
    for content in [
        "x,y,heading/deg,length,width,height\n0,0,90,4,2,1.5\n",
        "x,y,yaw,w,l,h\n0,0,1.5707963,2,4,1.5\n",
        "x,y,angle/compass,length,width\n0,0,0,4,2\n",
        "recordingId,trackId,frame,xCenter,yCenter,heading,width,length\n0,1,0,0,0,270,2,4\n",
        "frame,id,x,y,width,height,xVelocity,precedingXVelocity\n1,1,-1,-2,2,4,30,0\n",
        // It drives north, and its front is at y = 2.
        "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_angle;vehicle_length;vehicle_width\n0;a;0;2;0;4;2\n",
    ] {
        assert_eq!(rounded_bounds(&table(content)), [upright], "{content}");
        assert_quiet(&table(content));
    }
    let walker =
        "recordingId,trackId,frame,xCenter,yCenter,heading,width,length\n0,1,0,0,0,35,0,0\n";
    assert_eq!(rounded_bounds(&table(walker)), [[-0.25, -0.25, 0.25, 0.25]]);
}

#[test]
fn a_vehicle_in_space_turns_about_z() {
    let content = "x,y,z,heading/deg,length,width,height\n0,0,0,45,8,1,2\n2,2,1,0,1,1,1\n2,-2,0,0,1,1,1\n2,2,3,0,1,1,1\n";
    let document = parse_with("t.csv", content, ReadOptions::new().with_3d(true)).unwrap();
    let mut world = World3::new();
    for body in document.bodies3(0) {
        world.insert(body).unwrap();
    }
    world.detect().unwrap();
    let [contact] = world.contacts() else {
        panic!("{:?}", world.contacts())
    };
    assert_eq!(
        [contact.a(), contact.b()].map(|id| world.tag(id)),
        [Some(0), Some(1)]
    );
    assert!(contact.normal().abs_diff_eq(Vec3::Z, 1e-5));
}

#[test]
fn sumo_has_vehicles_persons_and_empty_steps() {
    let document = table(SUMO);
    assert_eq!(rows(&document), ["0.5 ann [1, 2]", "0.5 car [5.25, -1.5]"]);
    assert_eq!(document.frame_count(), 2);
    assert_quiet(&document);
    let namesakes = table(SUMO.replace("car", "0").replace("ann", "0"));
    assert_eq!(
        rows(&namesakes),
        ["0.5 person:0 [1, 2]", "0.5 vehicle:0 [5.25, -1.5]"]
    );
}

#[test]
fn the_cases_of_interaction_stay_apart() {
    let document = table(INTERACTION);
    assert_eq!(
        rows(&document),
        ["2:1 2:1 [0, 0]", "2:1 2:P1 [9, 0]", "10:1 10:1 [5, 5]"]
    );
    assert_eq!(
        rounded_bounds(&document),
        [[-1.0, -2.0, 1.0, 2.0], [8.75, -0.25, 9.25, 0.25]]
    );
    assert_quiet(&document);
}

#[test]
fn vadere_has_time_steps_or_footsteps() {
    for content in [
        "timeStep pedestrianId x-PID1 y-PID1 targetId-PID2\n1 7 2.5 3 4\n",
        "pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1\n7 1.0 1.5 2.5 3 9 9\n",
    ] {
        assert_eq!(rows(&table(content)), ["1 7 [2.5, 3]"]);
    }
}

#[test]
fn trackmate_follows_tracks_where_it_can() {
    let document = table(TRACKMATE);
    assert_eq!(rows(&document), ["0 0 [1, 2]", "0 1 [3, 4]", "1 0 [5, 6]"]);
    assert_warns(&document, "µm", Some(Remedy::Scale));
    for (spot, fault) in [
        ("ID11,11,,", "blank on line 6"),
        ("ID11,11,0,", "lines 5 and 6"),
    ] {
        let document = table(TRACKMATE.replace("ID11,11,1,", spot));
        assert_eq!(
            rows(&document),
            ["0 10 [1, 2]", "0 11 [3, 4]", "1 12 [5, 6]"]
        );
        assert_warns(&document, fault, Some(Remedy::Columns));
    }
}

#[test]
fn the_id_is_the_column_that_follows_the_bodies() {
    for (content, ids) in [
        ("id,agent,t,x,y\n1,a,0,0,0\n2,b,0,0,0\n3,a,1,0,0\n", "a b"),
        ("id,agent,t,x,y\n1,a,0,0,0\n2,b,0,0,0\n1,a,1,0,0\n", "1 2"),
        ("id,agent,t,x,y\n1,car,0,0,0\n2,car,0,0,0\n", "1 2"),
        (
            "id,track_id,t,x,y\n0,7,0,0,0\n1,8,0,0,0\n0,8,1,0,0\n",
            "7 8",
        ),
        ("id,track_id,x,y\n1,7,0,0\n2,8,0,0\n", "1 2"),
        ("name,x,y\nann,0,0\nbob,0,0\n", "ann bob"),
        ("name,x,y\nann,0,0\n,0,0\n", "0 1"),
        ("name,x,y\noak,0,0\noak,0,0\n", "0 1"),
        ("name,t,x,y\nann,0,0,0\nann,1,0,0\n", "ann"),
        ("name,mmsi,t,x,y\nStar,21,0,0,0\nStar,22,0,0,0\n", "21 22"),
    ] {
        let document = table(content);
        let names: Vec<_> = (0..document.id_count() as u64)
            .map(|tag| document.name(tag).to_string())
            .collect();
        assert_eq!(names.join(" "), ids, "{content}");
    }
}
