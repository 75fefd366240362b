AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: feedzone - syncs Intervals.icu data to a private bucket, and serves it at stable URLs

Parameters:
  Timezone:
    Type: String
    Description: Your time zone, such as Europe/Paris or America/Denver
    AllowedPattern: "[A-Za-z0-9_+/-]+"
  Email:
    Type: String
    Description: Where anomalies and failures are sent. AWS mails a link to confirm it
    AllowedPattern: "[^@ ]+@[^@ ]+"
  Schedule:
    Type: String
    Description: When to sync, in your time zone. By default every half hour from 05:00 to 22:30
    Default: cron(0/30 5-22 * * ? *)
  IssueRepository:
    Type: String
    Description: >-
      Optional. A private GitHub repository (OWNER/REPO) in which anomalies open issues instead of
      sending mail. It needs the parameter GITHUB_TOKEN in SSM
    Default: ""
  LogDays:
    Type: Number
    Default: 30
    AllowedValues: [7, 14, 30, 90, 365]

# There is no reserved concurrency: a new account's quota refuses any. Runs may safely overlap.
Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    MemorySize: 256
    Environment:
      Variables:
        FEEDZONE_STORE: !Sub s3://${Bucket}
        FEEDZONE_SSM_PATH: !Sub /feedzone/${AWS::StackName}
        FEEDZONE_TOPIC_ARN: !Ref Topic
        GITHUB_REPO: !Ref IssueRepository

Resources:
  # It outlives the stack: an FTP history and a workout memory cannot be fetched again.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault:
              SSEAlgorithm: AES256
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      VersioningConfiguration:
        Status: Enabled
      LifecycleConfiguration:
        Rules:
          - Id: ForgetOldVersions
            Status: Enabled
            ExpiredObjectDeleteMarker: true
            NoncurrentVersionExpiration:
              NoncurrentDays: 30

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition:
              Bool:
                aws:SecureTransport: "false"

  Topic:
    Type: AWS::SNS::Topic
    Properties:
      Subscription:
        - Protocol: email
          Endpoint: !Ref Email

  # A club's athletes, one message for each API key.
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 960
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 2

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 86400

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogDays

  # Each function needs all of this, since a sync follows every write. None may delete a version.
  CommonPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${Bucket.Arn}/*
          - Effect: Allow
            Action: ssm:GetParametersByPath
            Resource:
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/feedzone/${AWS::StackName}
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/feedzone/${AWS::StackName}/*
          - Effect: Allow
            Action: sns:Publish
            Resource: !Ref Topic
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !GetAtt Logs.Arn

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      ManagedPolicyArns: [!Ref CommonPolicy]

  SyncRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      ManagedPolicyArns: [!Ref CommonPolicy]
      Policies:
        - PolicyName: queue
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Queue.Arn

  Sync:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: ../../target/lambda/feedzone-sync/
      Role: !GetAtt SyncRole.Arn
      Timeout: 900
      LoggingConfig:
        LogGroup: !Ref Logs
      Environment:
        Variables:
          FEEDZONE_QUEUE_URL: !Ref Queue
      # The next scheduled run is the retry.
      EventInvokeConfig:
        MaximumRetryAttempts: 0
        MaximumEventAgeInSeconds: 900
      Events:
        Scheduled:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-sync
            ScheduleExpression: !Ref Schedule
            ScheduleExpressionTimezone: !Ref Timezone
            Input: "{}"
        Queued:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2

  Write:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: ../../target/lambda/feedzone-write/
      Role: !GetAtt Role.Arn
      Timeout: 300
      LoggingConfig:
        LogGroup: !Ref Logs

  Serve:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: ../../target/lambda/feedzone-serve/
      Role: !GetAtt Role.Arn
      Timeout: 300
      LoggingConfig:
        LogGroup: !Ref Logs
      # Chats cannot sign requests, so the function checks its own tokens.
      FunctionUrlConfig:
        AuthType: NONE
        InvokeMode: BUFFERED

  SyncFailed:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: feedzone's sync failed more than once within an hour. Its log names the cause and the remedy.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions:
        - Name: FunctionName
          Value: !Ref Sync
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      Threshold: 2
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: ignore
      AlarmActions: [!Ref Topic]

  AthleteFailed:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The sync of one of the club's athletes failed twice. The log says whose, and why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions:
        - Name: QueueName
          Value: !GetAtt DeadLetters.QueueName
      Statistic: Maximum
      Period: 900
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

Outputs:
  Url:
    Description: Add t/, your read token and a / for your app
    Value: !GetAtt ServeUrl.FunctionUrl
  BucketName:
    Value: !Ref Bucket
  SyncFunction:
    Value: !Ref Sync
  WriteFunction:
    Value: !Ref Write
