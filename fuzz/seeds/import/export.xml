<HealthData>
<Record type="HKQuantityTypeIdentifierHeartRate" sourceName="W" startDate="2026-03-01 09:00:00 +0100" endDate="2026-03-01 09:01:00 +0100" value="140"/>
<Record type="HKQuantityTypeIdentifierRunningPower" startDate="2026-03-01 09:00:10 +0100" value="250"/>
<Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="1.5" durationUnit="min" startDate="2026-03-01 09:00:00 +0100" endDate="2026-03-01 09:02:00 +0100">
<MetadataEntry key="HKElevationAscended" value="900 cm"/>
<WorkoutEvent type="HKWorkoutEventTypePause" date="2026-03-01 09:01:00 +0100"/>
<WorkoutEvent type="HKWorkoutEventTypeResume" date="2026-03-01 09:01:30 +0100"/>
<WorkoutStatistics type="HKQuantityTypeIdentifierDistanceWalkingRunning" sum="0.2" unit="mi"/>
<WorkoutRoute><FileReference path="/workout-routes/1.gpx"/></WorkoutRoute>
</Workout>
</HealthData>
