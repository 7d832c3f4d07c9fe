//! Commands end when their time is up or a signal comes, whatever they are waiting for.
#![cfg(unix)]

use crate::false_passes::ones;
use crate::problems::add_keys;
use crate::sandbox::Sandbox;

/// Each helper would hold a command up for a minute and a half, and `timeout` ends it well before that.
fn with_stuck(helper: &str) -> Sandbox {
    let sandbox = ones(60, "true");
    add_keys(&sandbox, &format!("{helper} = 'sh stuck.sh'"));
    sandbox.write("stuck.sh", "touch started; sleep 1000");
    sandbox
}

#[test]
fn the_time_is_up_for_helpers_too() {
    for helper in ["validator", "checker"] {
        let ran = with_stuck(helper)
            .shell("timeout -s KILL 25 gridrace stress --problem p.toml --seconds 1 -- echo 1");
        ran.exits(2).says("the time was up");
    }
    let evolve = "timeout -s KILL 25 gridrace evolve --problem p.toml --maximize time --seconds 1 -- echo 1";
    with_stuck("validator").shell(evolve).exits(2).says("the time was up");
}

#[test]
fn a_signal_does_not_wait_for_a_helper() {
    for helper in ["validator", "checker", "generator"] {
        let script = "timeout -s KILL 25 gridrace suite --problem p.toml --out p &
                      until [ -e started ]; do sleep 0.1; done; kill $!; wait $!";
        with_stuck(helper).shell(script).exits(130).says("nothing was written");
    }
}

#[test]
fn shrinking_that_is_cut_short_gives_the_command_that_goes_on() {
    let sandbox = ones(60, "true");
    sandbox.write("big.in", format!("1 40 0\nS{}G\n", ".".repeat(38)));
    sandbox.write("slow.sh", "[ -e quick ] || { read h w k; [ $w = 40 ] || sleep 100; }; echo 2");
    for command in ["stress big.in", "shrink big.in --out small.in"] {
        let ran = sandbox.run(&format!("{command} --problem p.toml --seconds 3 -- sh slow.sh"));
        let next =
            ran.stdout.split_once("Shrinking was cut short. To go on:\n").unwrap().1.lines().next().unwrap();
        sandbox.shell(&format!("touch quick; {next} && rm quick")).exits(0).says("on a board of 1x2");
    }
}
