//! Sums the orders in a JSON file by customer, and writes the totals as JSON.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::{env, io};

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Order {
    customer: String,
    price: f64,
    #[serde(default)]
    tags: Vec<String>,
}

#[derive(Default, Serialize)]
struct Total {
    orders: u32,
    price: f64,
    tags: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(env::args().nth(1).ok_or("name a file")?)?;
    let mut totals = BTreeMap::<_, Total>::new();
    for order in serde_json::from_str::<Vec<Order>>(&text)? {
        let total = totals.entry(order.customer).or_default();
        total.orders += 1;
        total.price += order.price;
        total.tags.extend(order.tags);
    }
    serde_json::to_writer_pretty(File::create("totals.json")?, &totals)?;
    Ok(serde_json::to_writer(io::stdout().lock(), &totals)?)
}
