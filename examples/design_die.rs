//! Which die should I build? Finds the faces that win most often (Lanqiao Cup, "dice puzzle").

mod common;
#[path = "design_die/request.rs"]
mod request;

use std::io::Write;
use std::process::ExitCode;

use common::Result;
use dice::design::{Constraints, Objective, SumSearch, Ties, equilibrium, optimize_faces};
use dice::report::percent;
use dice::{Die, Distribution};
use request::Request;

const USAGE: &str = "\
usage: design_die [FLAGS]

Prints the faces of the die with the best chance of rolling higher than all its opponents, and
the first in ascending order among equals. Each flag replaces one part of the contest's puzzle.

  --faces N          the number of faces (6)
  --range LOW..HIGH  the numbers that a face may show, both ends included (0..8)
  --sum SUM          what the faces add up to: a number, LOW..HIGH or any (24)
  --opponent DIE     a list of faces, or dice notation such as 2d6; give it once for each
                     opponent (0,0,0,8,8,8 and 1,1,4,5,6,7); a die explodes at most 9 times
  --ties RULE        void: nobody wins if any two dice match (the default)
                     lose: the die must be strictly highest
                     half: a tie for highest is half a win
  --explain          print the chance, or the distance, too

One of these asks another question:

  --worst            the die whose lowest chance against any one opponent is highest
  --equilibrium      a way to pick a die at random that no allowed die beats, a tie being half
  --target ROLL      every set of dice whose sum has the odds of ROLL, written as for --opponent;
                     by default any sum will do, and the range covers 0 and every outcome of ROLL
  --dice N           with --target: how many dice (2); or give each one's faces, as --faces 4,9
  --closest          with --target: the one set that is nearest by total variation

for instance: design_die --target 3d6 --range 1..12 --closest --explain

example: design_die --range 1..12 --sum 42 --opponent 2d6 --explain";

fn main() -> ExitCode {
    common::run(|out| {
        let Some(request) = Request::read()? else {
            return Ok(writeln!(out, "{USAGE}")?);
        };
        if let Some(target) = &request.target {
            return sums(&request, target, out);
        }
        let die = request.dice().next().ok_or("there is no die to design")?;
        match request.equilibrium {
            true => mixture(&die, request.explain, out),
            false => best_die(&die, request, out),
        }
    })
}

fn best_die(constraints: &Constraints, request: Request, out: &mut dyn Write) -> Result {
    let ties = request.ties.unwrap_or(Ties::VoidRound);
    let (objective, bound) = match request.worst {
        true => (
            Objective::worst_against(request.opponents, ties),
            "at least ",
        ),
        false => (Objective::win_against(request.opponents, ties), ""),
    };
    let best = optimize_faces(constraints, &objective)?;
    let (die, chance) = (best.die(), best.value());
    write!(out, "{die}")?;
    if request.explain {
        write!(
            out,
            " wins with a chance of {bound}{chance} ({})",
            percent(chance)
        )?;
    }
    Ok(writeln!(out)?)
}

fn mixture(constraints: &Constraints, explain: bool, out: &mut dyn Write) -> Result {
    for (die, chance) in &equilibrium(constraints)? {
        match explain {
            true => writeln!(
                out,
                "pick {die} with a chance of {chance} ({})",
                percent(&chance)
            )?,
            false => writeln!(out, "{die}: {chance}")?,
        }
    }
    Ok(())
}

fn sums(request: &Request, target: &Distribution, out: &mut dyn Write) -> Result {
    let search = SumSearch::new(request.dice());
    let joined = |set: &[Die]| Vec::from_iter(set.iter().map(Die::to_string)).join(" + ");
    if !request.closest {
        for set in search.summing_to(target)? {
            writeln!(out, "{}", joined(&set))?;
        }
        return Ok(());
    }
    let closest = search.closest_to(target)?;
    let (set, distance) = (joined(closest.dice()), closest.distance());
    match request.explain {
        true => writeln!(out, "{set} is off by {distance} ({})", percent(distance))?,
        false => writeln!(out, "{set}")?,
    }
    Ok(())
}
