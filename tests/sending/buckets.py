"""moto's S3 server, with one user, whose signatures it checks."""

import json
import math
from contextlib import contextmanager

from tests.remotes.servers import HOST


class S3Server:
    def __enter__(self):
        import boto3
        from moto.server import ThreadedMotoServer

        self.server = ThreadedMotoServer(HOST, 0, verbose=False)
        self.server.start()
        self.port = self.server.get_host_and_port()[1]
        session, at = boto3.Session("test", "test", region_name="us-east-1"), f"http://{HOST}:{self.port}"
        self.client, users = session.client("s3", endpoint_url=at), session.client("iam", endpoint_url=at)
        self.client.create_bucket(Bucket="erp")
        users.create_user(UserName="sdm")
        policy = {
            "Version": "2012-10-17",
            "Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "*"}],
        }
        users.put_user_policy(UserName="sdm", PolicyName="put", PolicyDocument=json.dumps(policy))
        key = users.create_access_key(UserName="sdm")["AccessKey"]
        self.keys = {"username": key["AccessKeyId"], "password": key["SecretAccessKey"]}
        self._check_signatures(True)
        return self

    def __exit__(self, *error):
        self._check_signatures(False)
        self.server.stop()

    def files(self, folder):
        with self._unchecked():
            listed = self.client.list_objects_v2(Bucket="erp", Prefix=f"{folder}/").get("Contents", [])
            found = {each["Key"]: self.client.get_object(Bucket="erp", Key=each["Key"]) for each in listed}
            return {key.removeprefix(f"{folder}/"): answer["Body"].read() for key, answer in found.items()}

    @contextmanager
    def _unchecked(self):
        self._check_signatures(False)
        yield
        self._check_signatures(True)

    def _check_signatures(self, wanted):
        from moto import settings

        settings.INITIAL_NO_AUTH_ACTION_COUNT = 0 if wanted else math.inf
