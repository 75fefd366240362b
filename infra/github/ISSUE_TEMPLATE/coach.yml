name: Coach settings
description: Your goals, your time, and how the coach treats you.
title: "feedzone: coach settings"
body:
  - type: markdown
    attributes:
      value: Fill in only what should change. An empty answer leaves a setting as it is, and the word `default` takes it back.
  - type: dropdown
    id: loop
    attributes:
      label: What the coach does by itself
      description: Daily offers workouts each morning. Weekly plans your weeks too.
      options: ["off", "daily", "weekly"]
  - type: input
    id: cutoff
    attributes:
      label: Cut-off time
      description: When it stops waiting for the night's recovery data.
      placeholder: "09:00"
  - type: textarea
    id: goals
    attributes:
      label: Goals
      description: One a line, with its distance, its date and a time if you have one. The reply says how each was read.
      placeholder: "Sub-22 5k on 23 May 2027"
  - type: dropdown
    id: phase
    attributes:
      label: Phase
      description: Auto follows your races.
      options: ["auto", "base", "build", "peak", "recovery"]
  - type: input
    id: weekly_hours
    attributes:
      label: Hours a week
      description: The most that you have, from 1 to 35.
      placeholder: "8"
  - type: input
    id: minutes
    attributes:
      label: Minutes for each weekday
      description: The most for each day, where 0 is a day off. A day that you leave out has no limit.
      placeholder: "mon 0, tue 75, wed 60"
  - type: textarea
    id: blackout
    attributes:
      label: Days without training
      description: One day or span a line. They replace those set before.
      placeholder: "2026-08-10 to 2026-08-14"
  - type: input
    id: sports
    attributes:
      label: Sports
      description: Any of bike, run, swim and gym, the main one first.
      placeholder: "bike, run"
  - type: textarea
    id: days
    attributes:
      label: Days for each sport
      description: One sport a line. A sport that you leave out can be on any day.
      placeholder: "swim: tue, thu"
  - type: dropdown
    id: long_day
    attributes:
      label: Day of the long session
      options: ["mon", "tue", "wed", "thu", "fri", "sat", "sun", "default"]
  - type: dropdown
    id: gym_sessions
    attributes:
      label: Gym sessions a week
      options: ["0", "1", "2", "3"]
  - type: textarea
    id: recurring
    attributes:
      label: Regular sessions
      description: One a line, with its day, sport and length. Add "hard" if it is.
      placeholder: "Saturday club ride, 3 h"
  - type: dropdown
    id: experience
    attributes:
      label: Experience
      description: A beginner's first weeks are all easy.
      options: ["beginner", "intermediate", "experienced"]
  - type: input
    id: avoid
    attributes:
      label: Sports to avoid
      description: While you are injured. Write "none" when it has healed.
      placeholder: "run until 14 June 2027"
  - type: input
    id: equipment
    attributes:
      label: Equipment
      description: Any of trainer, power meter, treadmill and weights, or none.
      placeholder: "trainer, power meter"
  - type: input
    id: pool_length
    attributes:
      label: Pool length
      description: In metres or yards.
      placeholder: "25m"
  - type: dropdown
    id: load_weeks
    attributes:
      label: Load weeks before an easy one
      description: Three suits most.
      options: ["2", "3", "4"]
  - type: dropdown
    id: push
    attributes:
      label: Push
      description: How much of your training is hard.
      options: ["gentle", "normal", "hard"]
  - type: dropdown
    id: detail
    attributes:
      label: Detail
      description: How much the coach writes.
      options: ["brief", "normal", "full"]
  - type: dropdown
    id: tone
    attributes:
      label: Tone
      description: How it speaks to you.
      options: ["plain", "warm", "blunt"]
