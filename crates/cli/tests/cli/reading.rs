//! What the commands say about their input, and where they take it from.

use std::fs::{self, File};

use crate::{Desk, WALKERS};

/// Standard output and standard error, with `input` on standard input.
fn run(desk: &Desk, line: &str, input: impl AsRef<[u8]>) -> [String; 2] {
    let path = desk.0.path().join("input");
    fs::write(&path, input).unwrap();
    let done = desk
        .command(line)
        .stdin(File::open(path).unwrap())
        .output()
        .unwrap();
    [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn a_dash_is_standard_input() {
    let desk = Desk::with(&[("a.csv", WALKERS)]);
    let [output, told] = run(&desk, "pairs - --radius 0.5", WALKERS);
    assert_eq!(output, desk.output("pairs a.csv --radius 0.5"));
    assert_eq!(
        told,
        "note: standard input: columns used: `frame`, `id`, `x`, `y`; ignored: none\n"
    );
    assert!(run(&desk, "pairs a.csv - --radius 0.5", "POINT (5 6)")[0].contains("0,2,0,touching"));
    assert!(run(&desk, "pairs - -", WALKERS)[1].contains("only once"));
    assert!(run(&desk, "draw - -o a.svg", WALKERS)[1].contains("wrote a.svg"));

    let mut stl = [0; 134];
    stl[80] = 1;
    assert!(run(&desk, "pairs -", stl)[0].ends_with("nz\n"));
}

#[test]
fn each_message_names_the_flag_that_settles_it() {
    let desk = Desk::with(&[]);
    let map = |layer: &str| {
        format!("<map tilewidth='8' tileheight='8'><tileset><image/></tileset>{layer}</map>")
            .into_bytes()
    };
    let features = r#"[{"type": "Feature", "id": 1, "properties": {"n": 1}}, {"type": "Feature", "properties": {"n": 2}}]"#;
    let heap = format!("x,y,r\n{}", "1,1,1\n".repeat(2000));
    for (input, flag, value) in [
        (b"x,y\n0,0\n".to_vec(), "--radius", " 1"),
        (b"x/cm,y/cm,r\n0,0,1\n".to_vec(), "--scale", " 0.01"),
        (b"a,b,r\n0,0,1\n".to_vec(), "--columns", " x=a,y=b"),
        (
            b"x,y,w,h,yaw\n0,0,1,2,90\n".to_vec(),
            "--columns angle/deg=",
            "yaw",
        ),
        (
            b"t,x,y,r\n1/2/2024,0,0,1\n".to_vec(),
            "--columns frame/dmy=",
            "t",
        ),
        (b"x;y;r\n1,200;0;1\n".to_vec(), "--decimal", " comma"),
        (b"x,y,z,r\n0,0,0,1\n0,0,9,1\n".to_vec(), "--3d", ""),
        (
            b"id,x,y,r\n\xc0\xed\xed\xe0,0,0,1\n".to_vec(),
            "--encoding",
            " cp1251",
        ),
        (b"x,y,r\n0,0,1\noops,0,1\n".to_vec(), "--skip-bad-rows", ""),
        (features.into(), "--id-property", " n"),
        (
            map(
                "<objectgroup name='sky' parallaxx='2'><object width='1' height='1'/></objectgroup>",
            ),
            "--skip-layers",
            " sky",
        ),
        (
            map("<layer name='walls' width='1' height='1'><data encoding='csv'>1</data></layer>"),
            "--solid-layers",
            " walls",
        ),
    ] {
        let [_, before] = run(&desk, "pairs -", &input);
        let [_, after] = run(&desk, &format!("pairs - {flag}{value}"), &input);
        assert!(before.contains(flag), "{flag}: {before}");
        assert!(
            !after.contains(flag) && !after.contains("error"),
            "{flag}: {after}"
        );
    }
    assert!(run(&desk, "pairs - --max-memory 0.001", &heap)[1].contains("--max-memory"));
    assert!(run(&desk, "pairs - --max-memory 0.1", &heap)[1].contains("--max-pairs"));
    assert!(
        run(&desk, "pairs - --events", "t,x,y,r\n0,0,0,1\n1,0,0,1\n")[1].contains("--columns id=")
    );
}

/// The limits follow `ulimit`, so that the command refuses where it would abort.
#[test]
#[cfg(target_os = "linux")]
fn a_heap_is_refused_within_a_cap_on_memory() {
    let desk = Desk::with(&[("heap.csv", &format!("x,y\n{}", "1,1\n".repeat(10_000)))]);
    let script = "ulimit -v 2000000 && exec \"$0\" pairs heap.csv --radius 1 --threads 2";
    let mut shell = std::process::Command::new("sh");
    let done = (shell
        .args(["-c", script, env!("CARGO_BIN_EXE_jostle")])
        .current_dir(desk.0.path())
        .output())
    .unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains("--max-pairs"));
}

#[test]
fn questions_come_in_any_encoding_and_with_any_line_ending() {
    let desk = Desk::with(&[]);
    let question = r#"{"id": "Zoë", "query": "build", "a": {"point": [0, 0]}}"#;
    let answers = "{\"id\":\"Zoë\",\"answer\":\"ok\"}\n".repeat(2);
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("{question}{ending}").repeat(2);
        let marked: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        assert_eq!(run(&desk, "query", marked), [&answers, ""]);
        assert_eq!(run(&desk, "query", unmarked), [&answers, ""]);
        assert_eq!(
            run(&desk, "query --encoding latin1", &latin),
            [&answers, ""]
        );
        let [output, told] = run(&desk, "query", &latin);
        assert!(
            output == answers && told.matches("--encoding").count() == 1,
            "{told}"
        );
    }
}

#[test]
fn the_frames_before_a_refused_one_are_listed() {
    let table = format!("t,x,y\n0,0,0\n0,1,0\n{}", "1,0,0\n".repeat(9));
    let [output, told] = run(
        &Desk::with(&[]),
        "pairs - --radius 0.5 --max-pairs 5",
        table,
    );
    assert_eq!(
        output,
        "frame,a,b,relation,depth,nx,ny\n0,0,1,touching,0,1,0\n"
    );
    assert!(told.contains("frame 1"));
}
