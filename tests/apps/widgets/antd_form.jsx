import { Button, DatePicker, Form, Input, Modal, message, Select, Upload } from "antd";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { useEffect, useRef } from "react";
import { createRoot } from "react-dom/client";

const PORTS = Array.from({ length: 300 }, (_, n) => ({ value: `p${n}`, label: `Port ${n}` }));

function Editor({ onChange }) {
  const place = useRef(null);
  const report = useRef(onChange);
  useEffect(() => {
    const quill = new Quill(place.current, { theme: "snow" });
    quill.on("text-change", () => report.current(quill.getText().trim()));
  }, []);
  return (
    <div>
      <div ref={place} />
    </div>
  );
}

function Shipment() {
  const send = (values) =>
    Modal.confirm({
      title: "Book this shipment?",
      async onOk() {
        const manifest = await values.manifest.fileList[0].originFileObj.text();
        const body = JSON.stringify({ ...values, sails: values.sails.format("YYYY-MM-DD"), manifest });
        await fetch("/bookings", { method: "POST", body });
        message.success("Booked");
      },
    });
  const required = [{ required: true }];
  return (
    <Form layout="vertical" onFinish={send} style={{ maxWidth: 600 }}>
      <Form.Item label="Cargo" name="cargo" rules={required}>
        <Input />
      </Form.Item>
      <Form.Item label="Port" name="port" rules={required}>
        <Select showSearch={{ optionFilterProp: "label" }} options={PORTS} />
      </Form.Item>
      <Form.Item label="Sails" name="sails" rules={required}>
        <DatePicker />
      </Form.Item>
      <Form.Item label="Notes" name="notes" rules={required}>
        <Editor />
      </Form.Item>
      <Form.Item label="Manifest" name="manifest" valuePropName="data-files" rules={required}>
        <Upload beforeUpload={() => false}>
          <Button>Choose a file</Button>
        </Upload>
      </Form.Item>
      <Button type="primary" htmlType="submit">
        Book
      </Button>
    </Form>
  );
}

createRoot(document.querySelector("#root")).render(<Shipment />);
