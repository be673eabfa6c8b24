//! Descriptors and payloads, from literal bytes.

use wavelibc_format::{CFormat, Error, Sites, Value};
use wavelibc_wire::site::{Descriptor, Kind};
use wavelibc_wire::varargs::Layout;

use crate::encode::{ID, descriptor};

/// The id was computed from the manual's description with another program.
#[test]
fn a_descriptor_has_the_documented_bytes() {
    const SITE: Descriptor = Descriptor {
        kind: Kind::C,
        text: b"i=%d\n",
        file: "k.rs",
        line: 7,
        column: 9,
    };
    let bytes =
        b"\x7fWLCsite\x01\x20\xf8\x8a\x10\x46\x07\0\0\0\x09\0\0\0\x04\0\0\0\x05\0\0\0k.rsi=%d\n";
    assert_eq!(&SITE.encode::<{ SITE.encoded_len() }>(), bytes);
    assert_eq!(Descriptor::decode(bytes), Some((0x46_108a_f820, SITE)));
}

#[test]
fn descriptors_may_be_padded_and_repeated() {
    let (first, second) = (descriptor(1, ID, b"%d"), descriptor(2, 256, b"{}"));
    let sites = Sites::parse(
        &[
            &first[..],
            &[0; 3],
            &second,
            &first,
            &descriptor(4, 258, b"Unit"),
            &[0],
        ]
        .concat(),
    )
    .unwrap();
    assert_eq!(sites.iter().len(), 2);
    let site = sites.get(ID | 1).unwrap();
    assert_eq!(
        (site.id(), site.format(), site.file(), site.line()),
        (ID, &b"%d"[..], "k.rs", 7)
    );
    assert!(sites.get(258).is_none() && sites.get(ID + 2).is_none());
    assert_eq!(Sites::parse(&[]).unwrap().iter().len(), 0);
}

#[test]
fn a_damaged_table_is_refused() {
    let good = descriptor(1, ID, b"%d");
    let after_good = |bad: &[u8]| Sites::parse(&[&good, bad].concat()).unwrap_err();
    let other = descriptor(1, 256, b"%x");
    for len in 1..other.len() {
        assert_eq!(after_good(&other[..len]), Error::Descriptor(good.len()));
    }
    for bad in [
        descriptor(7, 256, b""),
        descriptor(1, 254, b""),
        descriptor(1, 257, b""),
        descriptor(4, 256, b"A{x"),
    ] {
        assert_eq!(after_good(&bad), Error::Descriptor(good.len()));
    }
    assert!(
        after_good(&descriptor(1, ID, b"%x"))
            .to_string()
            .contains("k.rs:7 and k.rs:7 have the same id")
    );
    assert!(
        after_good(&descriptor(2, 256, b"{:q}"))
            .to_string()
            .contains("unknown style")
    );
}

fn call(kind: Kind, format: &str, id: u64, payload: &[u8]) -> Result<(String, Vec<Value>), Error> {
    let sites = Sites::parse(
        &[
            descriptor(kind as u8, ID, format.as_bytes()),
            descriptor(4, 0x302, b"P{x,y}"),
        ]
        .concat(),
    )?;
    let (site, mut text) = (sites.get(id).unwrap(), Vec::new());
    sites.render(site, id, payload, &mut text)?;
    Ok((
        String::from_utf8(text).unwrap(),
        sites.arguments(site, id, payload)?,
    ))
}

#[test]
fn a_c_payload_gives_text_and_values() {
    let payload = b"\xfe\xff\xff\xff\0\0\xc0\x3f\x02\0\0\0\x03\0\0\0abc\0\xff\xff\xff\xff\xe9\0\0\x80\x01\xff\0\0padding";
    let (text, values) = call(Kind::C, "%d %.1f %.*s %s %c %v2hhd", ID, payload).unwrap();
    assert_eq!(text, "-2 1.5 ab (null) é 1,-1");
    let (text, list) = (
        |text: &str| Value::Text(text.into()),
        Value::List(vec![Value::Signed(1), Value::Signed(-1)]),
    );
    assert_eq!(
        values,
        [
            Value::Signed(-2),
            Value::F32(1.5),
            Value::Signed(2),
            text("ab"),
            Value::Null,
            text("é"),
            list
        ]
    );

    let doubles = call(
        Kind::C,
        "%g %p",
        ID | 1,
        b"\0\0\0\0\0\0\xf8\x3f\x10\0\0\0\0\0\0\0",
    )
    .unwrap();
    assert_eq!(
        doubles,
        ("1.5 0x10".into(), vec![Value::F64(1.5), Value::Pointer(16)])
    );
}

#[test]
fn a_block_gives_values_in_the_order_of_the_arguments() {
    let format = CFormat::parse(b"%2$ls %1$hhu", Layout::Packed).unwrap();
    let values = format.arguments(b"\x2c\x01\0\0pointer!", &[Some(b"\xe9\0\0\0")]);
    assert_eq!(
        values,
        Ok(vec![Value::Unsigned(44), Value::Text("é".into())])
    );
}

#[test]
fn a_rust_payload_gives_text_and_values() {
    let payload = b"\x04\x03\0\0\0\0\0\0\0\x06\xff\x15\x02\x03\0\0\0\x17\x0d\x01\x13\x02\x02\0\0\0\0\0\x01\0\x02\0";
    let (text, values) = call(Kind::Located, " {:w$} {:?}", ID, payload).unwrap();
    assert_eq!(text, "[k.rs:7:9]  -1 P { x: Some(true), y: [1, 2] }");
    let some = Value::Named {
        name: "Some".into(),
        fields: vec![(None, Value::Bool(true))],
    };
    let list = Value::List(vec![Value::Unsigned(1), Value::Unsigned(2)]);
    let point = Value::Named {
        name: "P".into(),
        fields: vec![(Some("x".into()), some), (Some("y".into()), list)],
    };
    assert_eq!(values, [Value::Signed(-1), point]);
}

#[test]
fn a_bad_rust_payload_names_its_fault() {
    let nested = |depth| [vec![0x17; depth], vec![0x16]].concat();
    assert!(call(Kind::Rust, "{:?}", ID, &nested(128)).is_ok());
    let cases: [(&str, &[u8], &str); 8] = [
        ("{:?}", &nested(129), "nested more than 128"),
        ("{:?}", b"\x12\xff\xff\xff\xff\x16", "end too early"),
        (
            "{:?}",
            b"\x13\x16\xff\xff\xff\xff\0\0",
            "holds something else",
        ),
        (
            "{:?}",
            b"\x15\x04\x03\0\0\0",
            "struct or variant is unknown",
        ),
        ("{}", b"\x7f", "unknown type"),
        ("{}", b"\x0e\0\xd8\0\0", "not Unicode"),
        ("{}", b"\x11\x01\0\0\0\0\0\0\xff", "not UTF-8"),
        ("{:w$}", b"\x04\0\0\x01\0\0\0\0\0\x01\x01", "at most 65535"),
    ];
    for (format, payload, fault) in cases {
        let message = call(Kind::Rust, format, ID, payload)
            .unwrap_err()
            .to_string();
        assert!(message.contains(fault), "{message}");
    }
}
