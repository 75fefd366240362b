//! Start-up time and memory of the three functions under AWS's runtime emulator, with the demo
//! athlete and moto on loopback. Give it the folder that `cargo lambda build --release` fills.

#[cfg(target_os = "linux")]
fn main() {
    use std::time::Instant;

    use feedzone_demo::Account;
    use feedzone_standins::aws::AwsStandin;
    use feedzone_standins::intervals::IntervalsStandin;
    use feedzone_standins::lambda::Lambda;
    use serde_json::{Value, json};

    const ROUNDS: usize = 9;
    const READ: &str = "read-0123456789abcdefghijklmnopqrstuvwxyz";
    let Some(folder) = std::env::args().nth(1).and_then(|folder| std::path::absolute(folder).ok())
    else {
        return println!("Give the folder of the built functions, such as target/lambda.");
    };
    let account = Account::demo(chrono::Utc::now().date_naive());
    let (aws, key) = (AwsStandin::start(), account.api_key.clone());
    let intervals = IntervalsStandin::start(account);
    for (name, value) in [("INTERVALS_KEY", key.as_str()), ("FEEDZONE_READ_TOKEN", READ)] {
        aws.call(
            "ssm",
            "AmazonSSM.PutParameter",
            &json!({"Name": format!("/bench/{name}"), "Value": value, "Type": "SecureString"}),
        );
    }
    let own = [
        ("FEEDZONE_STORE", format!("s3://{}", aws.bucket())),
        ("FEEDZONE_SSM_PATH", "/bench".into()),
        ("INTERVALS_BASE_URL", intervals.url()),
    ];
    let variables: Vec<_> = own.into_iter().chain(aws.variables()).collect();
    let start = |name: &str| {
        let log = std::env::temp_dir().join(format!("feedzone-bench-{name}.log"));
        Lambda::start(&folder.join(format!("feedzone-{name}/bootstrap")), &variables, log)
    };

    // The emulator starts a function at its first invocation, so that one includes the start-up.
    let measure = |name: &str,
                   label: &str,
                   rounds: usize,
                   invoke: &dyn Fn(&Lambda) -> Value,
                   expected: &str| {
        let mut figures: Vec<_> = (0..rounds)
            .map(|_| {
                let (function, began) = (start(name), Instant::now());
                let reply = invoke(&function).to_string();
                let first = began.elapsed();
                assert!(reply.contains(expected), "{reply:.300}");
                invoke(&function);
                (first, began.elapsed() - first, function.peak_memory().unwrap_or_default() / 1024)
            })
            .collect();
        figures.sort();
        let (first, second, megabytes) = figures[rounds / 2];
        println!(
            "{name:<6}{label:<22} first reply {first:>7.1?}   second {second:>7.1?}   peak {megabytes} MB"
        );
    };
    let request = json!({"request": [{"name": "Tempo", "date": "2099-01-05", "description": "- 30m 80%"}], "confirm": true});
    measure(
        "sync",
        "an empty batch",
        ROUNDS,
        &|function| function.invoke(&json!({"Records": []})),
        "batchItemFailures",
    );
    measure("sync", "the first sync", 1, &|function| function.invoke(&json!({})), "published");
    measure("sync", "a quiet sync", ROUNDS, &|function| function.invoke(&json!({})), "nothing_new");
    measure(
        "write",
        "an empty call",
        ROUNDS,
        &|function| function.invoke(&json!({})),
        "exactly one thing",
    );
    measure("write", "a write and its sync", 1, &|function| function.invoke(&request), "receipt");
    measure(
        "serve",
        "robots.txt",
        ROUNDS,
        &|function| function.request("GET", "/robots.txt", &[], ""),
        "User-agent",
    );
    measure(
        "serve",
        "the brief",
        ROUNDS,
        &|function| function.request("GET", &format!("/t/{READ}/brief.txt"), &[], ""),
        "END",
    );
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("AWS's runtime emulator needs Linux.");
}
