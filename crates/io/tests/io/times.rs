use jostle_io::{Document, Label, ReadOptions};

use crate::{assert_quiet, assert_warns, parse, parse_with, table};

fn at(times: &[&str]) -> String {
    let rows = (0..)
        .zip(times)
        .map(|(id, time)| format!("{time};{id};0;0\n"));
    format!("time;id;x;y\n{}", rows.collect::<String>())
}

fn frames(document: &Document) -> Vec<String> {
    document
        .frame_labels()
        .iter()
        .map(Label::to_string)
        .collect()
}

#[test]
fn the_spellings_of_an_instant_are_one_frame() {
    for spellings in [
        &[
            "2024-01-31T09:30:00Z",
            "2024-01-31 09:30:00.000Z",
            "2024-01-31T10:30:00+01:00",
            "2024-01-31 10:30:00+01",
            "2024-01-31 04:00:00 -0530",
            "2024-01-30T23:30-10:00",
            "2024-01-31 09:30:00 UTC",
            "2024-01-31 10:30:00 +0100 CET",
            "2024-01-31T10:30:00+01:00[Europe/Berlin]",
            "20240131T093000Z",
        ][..],
        &[
            "1/31/2024 9:30:00 AM",
            "2024-01-31 9:30",
            "2024/01/31 09:30:00",
            "2024/1/31 9:30:00,0",
            "31.01.2024 09:30",
            "31-Jan-2024 09:30:00",
            "31 Jan 2024 9:30 am",
        ],
        &[
            "2024-01-31",
            "2024/01/31",
            "2024-01-31 00:00:00",
            "2024-01-31 12:00 AM",
        ],
        &["21:05:00.5", "21:05:00,500", "9:05:00.50 PM"],
    ] {
        let document = table(at(spellings));
        assert_eq!(frames(&document), [spellings[0]]);
        assert_quiet(&document);
    }
}

#[test]
fn frames_follow_time_and_not_the_alphabet() {
    for (sorted, seconds) in [
        (["9:59:59.75", "10:00:00", "25:00:00"], 54_000.25),
        (["23:59", "24:00", "1 days 00:00:09"], 69.0),
        (["1/31/24 9:30", "2/1/24 0:00", "2/1/24 9:30"], 86_400.0),
        (
            [
                "2024-10-27T02:59:00+02:00",
                "2024-10-27T02:00:00+01:00",
                "2024-10-27T01:01:00Z",
            ],
            120.0,
        ),
        (["2024/2/28", "2024/2/29 9:00", "2024/3/1"], 172_800.0),
    ] {
        let document = table(at(&[sorted[0], sorted[2], sorted[1]]));
        assert_eq!(frames(&document), sorted);
        let labels = document.frame_labels();
        assert_eq!(labels[2].since(&labels[0]), Some(seconds));
    }
}

#[test]
fn the_order_of_day_and_month_is_given_or_shown() {
    let dates = at(&["01/02/2024", "02/01/2024"]);
    for (column, first) in [
        ("frame/dmy=time", "02/01/2024"),
        ("frame/mdy=time", "01/02/2024"),
    ] {
        let document =
            parse_with("t.csv", &dates, ReadOptions::new().with_columns([column])).unwrap();
        assert_eq!(frames(&document)[0], first);
    }
    assert_eq!(
        frames(&table(at(&["01/02/2024", "31/01/2024"]))),
        ["31/01/2024", "01/02/2024"]
    );
    assert_eq!(
        parse("t.csv", at(&["31/01/2024", "02/13/2024"]))
            .unwrap_err()
            .line(),
        Some(3)
    );
}

#[test]
fn times_that_may_not_compare_get_a_warning() {
    assert_warns(
        &table(at(&["2024-01-31 09:30", "2024-01-31 09:31Z"])),
        "local times",
        None,
    );
    let timecodes = table(at(&["00:00:01:12", "00:00:01:02"]));
    assert_eq!(frames(&timecodes), ["00:00:01:02", "00:00:01:12"]);
    assert_warns(&timecodes, "as text", None);
    for sorted in [
        ["00:58", "00:58.5", "59:59.5"],
        ["23:59:59Z", "23:59:60Z", "23:59:60.5Z"],
    ] {
        let document = table(at(&sorted));
        assert_eq!(document.frame_count(), 3);
        assert_warns(&document, "as text", None);
    }
    assert_warns(
        &table(at(&["0.3", "0.30000000000000004"])),
        "different frames",
        None,
    );
}

#[test]
fn a_date_counts_beside_a_time_of_day() {
    let joined = table("date,time,x,y\n2024-01-02,00:00:00,0,0\n2024-01-01,23:59:59,0,0\n");
    assert_eq!(
        frames(&joined),
        ["2024-01-01 23:59:59", "2024-01-02 00:00:00"]
    );
    assert_eq!(
        frames(&table("date,time,x,y\nMonday,10:00,0,0\n")),
        ["10:00"]
    );
    assert_eq!(frames(&table("date,frame,x,y\n2024-01-01,7,0,0\n")), ["7"]);
    assert_eq!(
        table("id,date,x,y\n1,2024-01-01,0,0\n2,2024-01-02,0,0\n").frame_count(),
        1
    );
}
