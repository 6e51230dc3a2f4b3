//! The format strings of `printf`.

use super::datum::Datum;
use super::machine::Machine;
use super::{RunResult, undefined, unsupported};

const WIDEST_FIELD: usize = 4096;

#[derive(Default)]
struct Directive {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// Of an integer.
    bits: u32,
}

impl Machine<'_> {
    pub(crate) fn formatted(&mut self, format: u64, arguments: &[Datum]) -> RunResult<Vec<u8>> {
        let format = self.string(format, u64::MAX)?;
        let (mut rest, mut text, mut arguments) =
            (format.into_iter().peekable(), Vec::new(), arguments.iter());
        let mut argument = |this: &Self| match arguments.next() {
            Some(value) => this.defined(value, "an argument of printf"),
            None => undefined("printf has too few arguments"),
        };
        while let Some(byte) = rest.next() {
            if byte != b'%' || rest.next_if_eq(&b'%').is_some() {
                text.push(byte);
                continue;
            }
            let mut directive = Directive { bits: 32, ..Directive::default() };
            directive
                .flags
                .extend(std::iter::from_fn(|| rest.next_if(|byte| b"-+ #0".contains(byte))));
            for is_precision in [false, true] {
                if is_precision && rest.next_if_eq(&b'.').is_none() {
                    break;
                }
                let number = match rest.next_if_eq(&b'*') {
                    Some(_) => argument(self)? as i32,
                    None => std::iter::from_fn(|| rest.next_if(u8::is_ascii_digit))
                        .fold(0i32, |sum, digit| {
                            sum.saturating_mul(10).saturating_add((digit - b'0').into())
                        }),
                };
                match number.unsigned_abs() as usize {
                    size if size > WIDEST_FIELD => {
                        return unsupported("a field of printf this wide");
                    }
                    size if is_precision => directive.precision = (number >= 0).then_some(size),
                    size => directive.width = size,
                }
                if number < 0 && !is_precision {
                    directive.flags.push(b'-');
                }
            }
            while let Some(size) = rest.next_if(|byte| b"hlzjt".contains(byte)) {
                directive.bits = if size == b'h' {
                    (directive.bits / 2).max(8)
                } else {
                    directive.bits.max(32) * 2
                };
            }
            if directive.bits == 64 {
                directive.bits = self.program.module.data_layout().pointer_bits(0).clamp(32, 64);
            }
            let conversion = rest.next().unwrap_or(b' ');
            let (prefix, body) = match conversion {
                b'c' => ("", vec![argument(self)? as u8]),
                b's' => {
                    let start = argument(self)? as u64;
                    (
                        "",
                        self.string(
                            start,
                            directive.precision.map_or(u64::MAX, |most| most as u64),
                        )?,
                    )
                }
                b'p' => {
                    self.choices.nondeterminism = Some(super::choice::PLACEMENT);
                    ("0x", format!("{:x}", argument(self)?).into())
                }
                b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => {
                    directive.integer(conversion, argument(self)? as u64)
                }
                b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
                    directive.float(conversion, f64::from_bits(argument(self)? as u64))
                }
                other => return unsupported(format!("%{} in printf", other as char)),
            };
            directive.pad(prefix, &body, &mut text);
            self.charge(body.len().max(directive.width) as u64)?;
        }
        Ok(text)
    }
}

impl Directive {
    fn integer(&mut self, conversion: u8, bits: u64) -> (&'static str, Vec<u8>) {
        let spare = 64 - self.bits.min(64);
        let (unsigned, signed) = (bits << spare >> spare, (bits << spare) as i64 >> spare);
        let alternate =
            |prefix| if self.flags.contains(&b'#') && unsigned != 0 { prefix } else { "" };
        let (prefix, digits) = match conversion {
            b'u' => ("", unsigned.to_string()),
            b'x' => (alternate("0x"), format!("{unsigned:x}")),
            b'X' => (alternate("0X"), format!("{unsigned:X}")),
            b'o' => ("", format!("{}{unsigned:o}", alternate("0"))),
            _ => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
        };
        let Some(precision) = self.precision else { return (prefix, digits.into()) };
        self.flags.retain(|flag| *flag != b'0');
        let digits = if unsigned == 0 { "" } else { &digits };
        (prefix, format!("{digits:0>precision$}").into())
    }

    fn float(&mut self, conversion: u8, value: f64) -> (&'static str, Vec<u8>) {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let scientific = |precision: usize| {
            let text = format!("{size:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
        };
        let (mut digits, exponent) = match conversion.to_ascii_lowercase() {
            _ if !size.is_finite() => {
                self.flags.retain(|flag| *flag != b'0');
                (size.to_string().to_lowercase(), None)
            }
            b'f' => (format!("{size:.precision$}"), None),
            b'e' => (scientific(precision).0, Some(scientific(precision).1)),
            _ => match scientific(precision.max(1) - 1) {
                (_, exponent) if (-4..precision.max(1) as i32).contains(&exponent) => {
                    (format!("{size:.*}", (precision.max(1) as i32 - 1 - exponent) as usize), None)
                }
                (digits, exponent) => (digits, Some(exponent)),
            },
        };
        match (self.flags.contains(&b'#'), digits.contains('.')) {
            (true, false) if size.is_finite() => digits.push('.'),
            (false, true) if conversion.eq_ignore_ascii_case(&b'g') => {
                digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
            }
            _ => {}
        }
        digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
        if conversion.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        (self.sign(value.is_sign_negative()), digits.into())
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            _ if is_negative => "-",
            _ if self.flags.contains(&b'+') => "+",
            _ if self.flags.contains(&b' ') => " ",
            _ => "",
        }
    }

    fn pad(&self, prefix: &str, body: &[u8], text: &mut Vec<u8>) {
        let missing = self.width.saturating_sub(prefix.len() + body.len());
        let (spaces, zeros, prefix) = (vec![b' '; missing], vec![b'0'; missing], prefix.as_bytes());
        text.extend(match () {
            _ if self.flags.contains(&b'-') => [prefix, body, &spaces].concat(),
            _ if self.flags.contains(&b'0') => [prefix, &zeros, body].concat(),
            _ => [&spaces, prefix, body].concat(),
        });
    }
}
