//! Sizes, grids and times, as people type them.

use std::time::Duration;

/// `65536`, `65_536`, `0x10000`, `64K`, `64 KiB`, `1.5M`. Every unit is a power of 1024.
pub fn size<T: TryFrom<u128>>(text: &str) -> Result<T, String> {
    let bytes = scaled(&text.trim().replace('_', "").to_ascii_lowercase());
    let bytes = bytes.ok_or("expected a whole size such as 4096, 64K or 1.5MiB")?;
    T::try_from(bytes).map_err(|_| "the size is too large".to_owned())
}

fn scaled(text: &str) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("0x") {
        return u128::from_str_radix(digits, 16).ok();
    }
    let (number, unit) = split_unit(text);
    let shift = match unit {
        "" | "b" => 0,
        "k" | "kb" | "ki" | "kib" => 10,
        "m" | "mb" | "mi" | "mib" => 20,
        "g" | "gb" | "gi" | "gib" => 30,
        "t" | "tb" | "ti" | "tib" => 40,
        _ => return None,
    };
    // Without a unit, the point in 64.000 more likely groups thousands.
    let (whole, fraction) = number
        .split_once('.')
        .filter(|_| shift > 0)
        .unwrap_or((number, ""));
    let scaled = format!("{whole}{fraction}")
        .parse::<u128>()
        .ok()?
        .checked_mul(1 << shift)?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(divisor).then(|| scaled / divisor)
}

fn split_unit(text: &str) -> (&str, &str) {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    (number.trim_end(), &text[number.len()..])
}

/// `256`, `4K`, `4x4`, `4,4,2`, `(4, 4)`. Dimensions that are left out are 1.
pub fn dimensions(text: &str) -> Result<[u32; 3], String> {
    let mut sizes = [1; 3];
    let list = text
        .trim()
        .trim_start_matches(['(', '['])
        .trim_end_matches([')', ']']);
    for (axis, part) in list
        .split([',', 'x', 'X', '×', '*'])
        .map(str::trim)
        .enumerate()
    {
        let slot = sizes
            .get_mut(axis)
            .ok_or("there are at most three dimensions")?;
        *slot = size(part).map_err(|_| "expected X, X,Y or X,Y,Z (or XxYxZ), each below 2^32")?;
        if *slot == 0 {
            return Err("each dimension is at least 1".into());
        }
        if axis > 0 && part.starts_with('0') {
            return Err("a comma separates dimensions, not thousands".into());
        }
    }
    Ok(sizes)
}

/// `10`, `0.5`, `500ms`, `10s`, `2m`, `1h`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = split_unit(&text);
    let seconds_in_unit = match unit {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => f64::NAN,
    };
    let seconds = number.parse().unwrap_or(f64::NAN) * seconds_in_unit;
    if !(1e-9..=1e9).contains(&seconds) {
        return Err("expected seconds above 0 and up to 10^9, such as 10, 0.5 or 500ms".into());
    }
    Ok(Duration::from_secs_f64(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for text in [
            "65536", "65_536", "0x10000", "64K", "64k", "64KiB", "64 kB", "0.0625M",
        ] {
            assert_eq!(size::<u32>(text), Ok(65_536), "{text}");
        }
        assert_eq!(size::<u64>("1.5G"), Ok(1_610_612_736));
        for text in [
            "", "K", "-1", "64.000", "64,000", "0.1K", "4G", "1e3", "64Q", "0x", "1.2.3K",
        ] {
            assert!(size::<u32>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn grids() {
        for text in ["4x2", "4X2", "4,2", "4, 2, 1", "(4,2)", "4×2", "4 * 2"] {
            assert_eq!(dimensions(text), Ok([4, 2, 1]), "{text}");
        }
        assert_eq!(dimensions("16K"), Ok([16_384, 1, 1]));
        for text in [
            "",
            "0",
            "4,",
            "1,024",
            "0x10",
            "1,1,1,1",
            "-1",
            "4294967296",
            "2.5",
        ] {
            assert!(dimensions(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations() {
        for text in ["90", "90s", "1.5m", "90000 ms"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e300", "1d"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
