// Every kind of body that rustc dumps, and most terminators.

pub static NAMES: [&str; 2] = ["left", "right"];

pub const fn doubled(value: u32) -> u32 {
    value * 2
}

pub fn total(items: &[u32], owner: Box<u8>) -> u32 {
    let (mut sum, mut at) = (0, 0);
    while at < items.len() {
        sum += match items[at] {
            0 => continue,
            1 | 2 if *owner > 0 => '"' as u32,
            9 => panic!("a // -> bb1; }}"),
            other => doubled(other),
        };
        at += 1;
    }
    sum
}

pub struct Wide(pub u64);
pub struct Narrow(pub u8);

macro_rules! sized {
    ($($name:ident)*) => {$(
        impl $name {
            pub fn size(&self) -> usize {
                let plus = |more: &usize| self.0 as usize + *more;
                plus(&(1 + 2)) + NAMES[0].len()
            }
        }
    )*};
}
sized!(Wide Narrow);

pub fn fence() {
    unsafe { core::arch::asm!("/* {{", "}} */") }
}

pub async fn later(value: impl Future<Output = u8>) -> u8 {
    value.await
}
